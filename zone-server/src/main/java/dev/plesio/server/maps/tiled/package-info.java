/**
 * Parses Tiled's maps, tilesets, templates, worlds and projects, and finds their walls and places. Start at {@code
 * TiledReader}.
 */
@NullMarked
package dev.plesio.server.maps.tiled;

import org.jspecify.annotations.NullMarked;
