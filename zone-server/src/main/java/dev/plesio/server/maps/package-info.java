/**
 * Reads Tiled maps and worlds, and Moving AI grids, into a terrain and its places. Start at
 * {@link dev.plesio.server.maps.MapReader}. It reads local files and jars, and never uses the network.
 */
@NullMarked
package dev.plesio.server.maps;

import org.jspecify.annotations.NullMarked;
