package dev.plesio.server.maps;

import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Tile;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.maps.geometry.TileArea;
import dev.plesio.server.maps.tiled.SpawnPlaces;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A map of tiles as the server sees it.
 *
 * @param tiles the editor's tile grid; the terrain's grid may be finer
 * @param warnings what is likely a mistake in the map or the settings, written for users
 * @param format the kind of file, written for users
 * @param header the size in tiles that the file gives, which an infinite map's terrain need not match
 * @param conventions the collision conventions that block at least one tile
 */
public record WorldMap(
        Terrain terrain,
        TileLayout tiles,
        List<Place> places,
        SpawnPlaces spawnPlaces,
        List<String> warnings,
        String format,
        TileArea header,
        List<Convention> conventions)
        implements LoadedMap {

    public WorldMap {
        places = List.copyOf(places);
        warnings = List.copyOf(warnings);
        conventions = List.copyOf(conventions);
    }

    /** The centres, in metres, of the spawn points that lie on open ground. */
    public List<Vec3> spawnPoints() {
        return spawnPlaces.pointsOn(terrain, places);
    }

    public boolean isSpawnPoint(Place place) {
        return spawnPlaces.isPointOn(terrain, place);
    }

    public int blockedCount() {
        return (int) blockedTiles().count();
    }

    /** The editor's tiles whose centres are blocked, sorted by y and then x. */
    public Stream<Tile> blockedTiles() {
        TileArea area = tiles.area();
        return tiles.isSquares()
                ? terrain.blockedBits().stream().mapToObj(area::tile)
                : IntStream.range(0, area.count())
                        .mapToObj(area::tile)
                        .filter(tile -> !terrain.isOpen(tiles.centreOf(tile)));
    }
}
