/**
 * The geometry of a 3D level: its triangles in a spatial index, and the rays, floors and paths that are found on them.
 * Start at {@link dev.plesio.protocol.level.LevelGeometry}. It depends only on {@code terrain}. Reading files and
 * building the navigation mesh are the server's work.
 */
@NullMarked
package dev.plesio.protocol.level;

import org.jspecify.annotations.NullMarked;
