package dev.plesio.server.maps;

import dev.plesio.server.maps.level.LevelOptions;
import dev.plesio.server.maps.tiled.SpawnPlaces;
import java.util.List;

/**
 * How to read a map.
 *
 * @param tileSizeCm the side of a tile in the world, or the distance between two samples of a height map
 * @param firstTileWalkable whether a tileset's first tile marks open ground in a collision layer
 * @param collisionLayers tile or object layers that block, besides {@code collision} and {@code collisions}, in any
 *     letter case
 * @param spawnPlaces the objects that players start at
 */
public record MapOptions(
        int tileSizeCm,
        boolean firstTileWalkable,
        List<String> collisionLayers,
        SpawnPlaces spawnPlaces,
        LevelOptions level) {
    /** Tiles of 1 m, and the standard conventions alone. */
    public static final MapOptions DEFAULTS = new MapOptions(100, false, List.of(), SpawnPlaces.USUAL);

    public MapOptions {
        if (tileSizeCm < 1) {
            throw new IllegalArgumentException("a tile must be at least 1 cm wide");
        }
        collisionLayers = List.copyOf(collisionLayers);
    }

    /** With the defaults for a 3D level. */
    public MapOptions(
            int tileSizeCm, boolean firstTileWalkable, List<String> collisionLayers, SpawnPlaces spawnPlaces) {
        this(tileSizeCm, firstTileWalkable, collisionLayers, spawnPlaces, LevelOptions.DEFAULTS);
    }

    /** For a map that players do not start on. */
    public MapOptions withoutSpawnPlaces() {
        return new MapOptions(tileSizeCm, firstTileWalkable, collisionLayers, SpawnPlaces.NONE, level);
    }
}
