package dev.plesio.server.maps.tiled;

import dev.plesio.server.maps.MapOptions;
import dev.plesio.server.maps.input.MapLimits;

/** What all parts of the reader share while they read one map, or all the maps of one world. */
record TiledContext(MapOptions options, MapLimits limits, Warnings warnings, TiledFiles files, TiledProject project) {}
