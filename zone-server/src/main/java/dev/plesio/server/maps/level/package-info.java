/**
 * Reads 3D levels: glTF, binary glTF, OBJ and 16-bit height maps. Start at
 * {@link dev.plesio.server.maps.level.LevelReader}. It reads geometry, names and properties, and skips all that is only
 * drawn. The files have Y up, so their X, Y and Z become the world's x, z and y.
 */
@NullMarked
package dev.plesio.server.maps.level;

import org.jspecify.annotations.NullMarked;
