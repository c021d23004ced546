package dev.plesio.server.maps.level;

import dev.plesio.game.Place;
import dev.plesio.protocol.level.LevelGeometry;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.server.maps.LoadedMap;
import dev.plesio.server.maps.navigation.NavigationMesh;
import dev.plesio.server.maps.tiled.SpawnPlaces;
import java.util.List;

/**
 * A 3D level as the server sees it.
 *
 * @param format the kind of file, written for users
 * @param collision which of the file's meshes collide, written for users
 */
public record LevelMap(
        Terrain terrain,
        NavigationMesh navigation,
        List<Place> places,
        SpawnPlaces spawnPlaces,
        List<String> warnings,
        String format,
        String collision)
        implements LoadedMap {

    public LevelGeometry geometry() {
        return LevelGeometry.of(terrain);
    }

    public boolean isSpawnPoint(Place place) {
        return spawnPlaces.isPointOn(terrain, place);
    }
}
