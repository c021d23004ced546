/**
 * Map files: Tiled's maps and worlds, and Moving AI grids, read into a terrain and its places. {@link
 * dev.plesio.server.maps.MapReader} is the way in. Touches the terrain package and local files and jars, and never the network.
 */
@NullMarked
package dev.plesio.server.maps;

import org.jspecify.annotations.NullMarked;
