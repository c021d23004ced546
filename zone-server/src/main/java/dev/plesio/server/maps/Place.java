package dev.plesio.server.maps;

import dev.plesio.protocol.terrain.Vec3;

/**
 * An object that a map names, as the box around it. A point has no width or height.
 *
 * @param name empty for a spawn point that only has a class
 * @param type Tiled's class or type, or empty
 * @param isSpawn whether it is among the {@link SpawnPlaces}
 */
public record Place(String name, String type, Vec3 centre, double widthM, double heightM, boolean isSpawn) {}
