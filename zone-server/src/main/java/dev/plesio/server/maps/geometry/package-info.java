/**
 * Converts Tiled's pixels, shapes and tile grids into the world's square cells. It reads no files.
 */
@NullMarked
package dev.plesio.server.maps.geometry;

import org.jspecify.annotations.NullMarked;
