package dev.plesio.server.maps;

import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.server.maps.tiled.SpawnPlaces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;

/** Small map files for tests. Their text has single quotes, which are saved as double ones. */
public final class MapTexts {
    static final String TILESET = "<tileset firstgid='1' name='plain' tilewidth='10' tileheight='10'/>";

    private final Path folder;

    public MapTexts(Path folder) {
        this.folder = folder;
    }

    /** A map of 4 x 3 tiles of 10 pixels. */
    public static String tmx(String content) {
        return "<map orientation='orthogonal' width='4' height='3' tilewidth='10' tileheight='10'>\n" + content
                + "</map>";
    }

    /** The same as JSON. */
    public static String tmj(String layers, String tilesets) {
        return "{'height':3,'layers':[" + layers + "],'tileheight':10,'tilesets':[" + tilesets
                + "],'tilewidth':10,'type':'map','version':1.2,'width':4}";
    }

    public static String layer(String name, String csv) {
        return "<layer name='" + name + "' width='4' height='3'><data encoding='csv'>" + csv + "</data></layer>";
    }

    public static String objects(String layerName, String objects) {
        return "<objectgroup name='" + layerName + "'>" + objects + "</objectgroup>";
    }

    /** The rows of the terrain, where {@code #} blocks. */
    static String drawing(WorldMap map) {
        Terrain terrain = map.terrain();
        StringJoiner rows = new StringJoiner(" ");
        for (int y = 0; y < terrain.height(); y++) {
            StringBuilder row = new StringBuilder();
            for (int x = 0; x < terrain.width(); x++) {
                row.append(terrain.isBlocked(terrain.minX() + x, terrain.minY() + y) ? '#' : '.');
            }
            rows.add(row);
        }
        return rows.toString();
    }

    public Path save(String name, String text) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text.replace('\'', '"'));
    }

    public WorldMap read(String text, String... collisionLayers) throws IOException, MapException {
        return MapReader.read(
                save("sketch", text), new MapOptions(100, false, List.of(collisionLayers), SpawnPlaces.USUAL));
    }

    String draw(String text, String... collisionLayers) throws IOException, MapException {
        return drawing(read(text, collisionLayers));
    }
}
