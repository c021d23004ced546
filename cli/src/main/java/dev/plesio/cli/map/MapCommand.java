package dev.plesio.cli.map;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.plesio.cli.Main;
import dev.plesio.cli.options.BadInput;
import dev.plesio.cli.options.SettingsOptions;
import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Pathfinder;
import dev.plesio.protocol.terrain.Route;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Tile;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.maps.Convention;
import dev.plesio.server.maps.LoadedMap;
import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.MapOptions;
import dev.plesio.server.maps.MapPicture;
import dev.plesio.server.maps.MapReader;
import dev.plesio.server.maps.TileLayout;
import dev.plesio.server.maps.WorldMap;
import dev.plesio.server.maps.geometry.TileArea;
import dev.plesio.server.maps.input.Printable;
import dev.plesio.server.maps.level.LevelMap;
import dev.plesio.server.settings.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code plesio map}: shows how the server reads a map. */
@Command(
        name = "map",
        description = "Shows how the server reads a map: its size, its collision and its places.",
        sortOptions = false,
        footer = {
            "%nExamples:",
            "  plesio map town.tmx --route 3,4:40,12 --png town.png",
            "  plesio map town.tmx --set 'world.collision-layers=[walls,water]' --blocked",
            "  plesio map castle.glb --route 3,4,0:40,12,6.5 --png castle.png"
        })
public final class MapCommand implements Callable<Integer> {
    private static final Pattern ROUTE = Pattern.compile("(-?\\d{1,9}),(-?\\d{1,9}):(-?\\d{1,9}),(-?\\d{1,9})");

    /** A search needs up to about 200 bytes for each tile, so an unbounded one could exhaust a small heap. */
    private static final int MAX_VISITED_TILES =
            (int) Math.min(Terrain.MAX_TILES, Runtime.getRuntime().maxMemory() / 200);

    /** ASCII only, so that text from a map cannot send commands to the terminal. */
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();

    private record ShownRoute(List<Tile> tiles, double length) {}

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Parameters(
            arity = "0..1",
            paramLabel = "FILE",
            description =
                    "A Tiled map (XML or JSON) or world, a Moving AI grid, or a 3D level: glTF, OBJ or a 16-bit height map. Default: the demo's map.")
    @Nullable
    Path file;

    @Option(names = "--blocked", description = "Print only the blocked tiles, as x,y, sorted by y and then x.")
    boolean blocked;

    @Option(
            names = "--route",
            paramLabel = "X,Y:X,Y",
            description = "Find the shortest path between two tiles, in eight directions and without cutting corners."
                    + " In a 3D level, give X,Y,Z:X,Y,Z in metres.")
    @Nullable
    String routeEnds;

    @Option(names = "--png", paramLabel = "FILE", description = "Draw the walls, the places and any route.")
    @Nullable
    Path png;

    @Option(names = "--first-tile-walkable", description = "Make a tileset's first tile walkable in collision layers.")
    boolean firstTileWalkable;

    @Mixin
    SettingsOptions settings = new SettingsOptions();

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    @Override
    public Integer call() throws IOException {
        PrintWriter out = spec.commandLine().getOut();
        PrintWriter err = spec.commandLine().getErr();
        LoadedMap map = read(options());
        map.warnings().forEach(warning -> err.println("plesio: warning: " + warning));
        String whyNoRoute = map instanceof LevelMap level ? show(level, out) : show((WorldMap) map, out, err);
        out.flush();
        if (routeEnds != null && whyNoRoute != null) {
            err.println("plesio: found no route " + Printable.escape(routeEnds) + ": " + whyNoRoute);
            return Main.FAILED;
        }
        return 0;
    }

    /** Returns why the route that was asked for is missing, or null. */
    private @Nullable String show(LevelMap map, PrintWriter out) throws IOException {
        if (blocked) {
            throw new BadInput("--blocked lists tiles, and a 3D level has none; --png draws its walls");
        }
        LevelReport report = new LevelReport(map, routeEnds);
        if (png != null) {
            report.draw(png);
        }
        if (json) {
            try (JsonGenerator generator = JSON.createGenerator(out)) {
                report.write(generator);
            }
            out.println();
        } else {
            report.print(Printable.escape(String.valueOf(file)), out);
        }
        return report.whyNoRoute();
    }

    private @Nullable String show(WorldMap map, PrintWriter out, PrintWriter err) throws IOException {
        Route found = routeEnds == null ? null : findRoute(map, routeEnds).orElse(null);
        if (png != null) {
            draw(map, found, png);
        }
        ShownRoute route = found == null ? null : inEditorTiles(map, found);
        if (json) {
            printJson(map, route, out);
        } else if (blocked) {
            map.blockedTiles().forEach(tile -> out.print(show(tile) + "\n"));
            printRoute(route, err);
        } else {
            printSummary(map, out);
            printRoute(route, out);
        }
        return routeEnds != null && route == null ? whyNoRoute(map) : null;
    }

    private MapOptions options() {
        List<String> assignments = new ArrayList<>(settings.assignments);
        if (firstTileWalkable) {
            assignments.add("world.first-tile-walkable=true");
        }
        return Settings.readMapOptions(settings.file, assignments);
    }

    private LoadedMap read(MapOptions options) {
        try {
            return file == null ? MapReader.builtIn(options) : MapReader.load(file, options);
        } catch (MapException problem) {
            throw new BadInput(problem);
        }
    }

    private static Optional<Route> findRoute(WorldMap map, String routeEnds) {
        Matcher numbers = ROUTE.matcher(routeEnds.replace(" ", ""));
        if (!numbers.matches()) {
            throw new BadInput("--route takes two tiles, as in 3,4:40,12, not " + Printable.escape(routeEnds));
        }
        Tile from = openTile(map, "start", numbers.group(1), numbers.group(2));
        Tile to = openTile(map, "end", numbers.group(3), numbers.group(4));
        return new Pathfinder(map.terrain()).route(from, to, MAX_VISITED_TILES);
    }

    private static String whyNoRoute(WorldMap map) {
        long openTiles = (long) map.terrain().width() * map.terrain().height()
                - map.terrain().blockedBits().cardinality();
        return openTiles <= MAX_VISITED_TILES
                ? "walls separate the two tiles"
                : "there is none among the " + MAX_VISITED_TILES
                        + " tiles that a search can visit with this much memory;"
                        + " JAVA_OPTS=-Xmx4g searches any map in full";
    }

    /** The collision tile at the centre of a tile in the editor. */
    private static Tile openTile(WorldMap map, String role, String x, String y) {
        Tile tile = new Tile(Integer.parseInt(x), Integer.parseInt(y));
        if (!map.tiles().contains(tile)) {
            throw new BadInput(
                    "the route's " + role + " " + show(tile) + " is off the map, whose tiles are " + span(map.tiles()));
        }
        if (!map.terrain().isOpen(map.tiles().centreOf(tile))) {
            throw new BadInput("the route's " + role + " " + show(tile) + " is a blocked tile");
        }
        return map.terrain().tileOf(map.tiles().centreOf(tile));
    }

    /** The same path in the editor's tiles, which may be larger than the collision tiles. */
    private static ShownRoute inEditorTiles(WorldMap map, Route route) {
        List<Tile> tiles = new ArrayList<>();
        for (Tile cell : route.tiles()) {
            Tile tile = map.tiles().tileOf(map.terrain().centreOf(cell));
            if (tiles.isEmpty() || !tiles.get(tiles.size() - 1).equals(tile)) {
                tiles.add(tile);
            }
        }
        return new ShownRoute(
                tiles, route.length() * (map.terrain().tileSizeM() / map.tiles().tileSizeM()));
    }

    private static void draw(WorldMap map, @Nullable Route route, Path png) {
        try {
            MapPicture.write(map, route == null ? List.of() : route.tiles(), png);
        } catch (MapException problem) {
            throw new BadInput(problem);
        }
    }

    private void printSummary(WorldMap map, PrintWriter out) {
        Terrain terrain = map.terrain();
        TileLayout tiles = map.tiles();
        double blockedShare = map.blockedCount() / (double) tiles.area().count();
        String name = file == null ? "the demo's map" : Printable.escape(file.toString());
        out.println("Map          " + name + " (" + map.format() + ")");
        out.println("Size         " + map.header().size() + " tiles of " + rounded(tiles.tileSizeM(), 2) + " m");
        out.println("Tiles        " + span(tiles));
        if (!tiles.isSquares()) {
            out.println("Ground       " + terrain.width() + " x " + terrain.height() + " cells of "
                    + rounded(terrain.tileSizeM(), 2) + " m");
        }
        out.println("Blocked      " + map.blockedCount() + " tiles (" + rounded(blockedShare * 100, 1) + "%)");
        out.println("Conventions  " + (map.conventions().isEmpty() ? "none" : String.join(", ", conventions(map))));
        out.println("Places       " + map.places().size() + " (spawn points: "
                + map.spawnPoints().size() + ")");
        for (Place place : map.places()) {
            out.println("  " + describe(place, tiles) + (map.isSpawnPoint(place) ? ", a spawn point" : ""));
            place.properties().forEach((key, value) -> out.println("    " + Printable.escape(key + " = " + value)));
        }
    }

    /** A place's name and class. */
    static String title(Place place) {
        String name = place.name().isBlank() ? "(no name)" : place.name();
        String type = place.type().isEmpty() ? "" : " [" + place.type() + "]";
        return Printable.escape(name + type);
    }

    private static String describe(Place place, TileLayout tiles) {
        String extent = place.widthM() == 0 && place.heightM() == 0
                ? ""
                : ", " + rounded(place.widthM(), 2) + " x " + rounded(place.heightM(), 2) + " m";
        return title(place) + " at tile " + show(tiles.tileOf(place.centre())) + extent;
    }

    private static void printRoute(@Nullable ShownRoute route, PrintWriter out) {
        if (route != null) {
            out.println("Route        " + rounded(route.length(), 5) + " tiles long, in "
                    + (route.tiles().size() - 1) + " steps");
        }
    }

    private void printJson(WorldMap map, @Nullable ShownRoute route, PrintWriter out) throws IOException {
        try (JsonGenerator report = JSON.createGenerator(out)) {
            report.writeStartObject();
            report.writeStringField("format", map.format());
            report.writeNumberField("width", map.header().width());
            report.writeNumberField("height", map.header().height());
            writeBounds(map.tiles().area(), report);
            report.writeNumberField("tile_size_m", map.tiles().tileSizeM());
            report.writeNumberField("cell_size_m", map.terrain().tileSizeM());
            report.writeNumberField("blocked_tiles", map.blockedCount());
            writeTexts("conventions", conventions(map), report);
            writePlaces(map, report);
            writeTexts("warnings", map.warnings(), report);
            if (route != null) {
                report.writeNumberField("route_length", route.length());
                writeTiles("route", route.tiles().iterator(), report);
            } else if (routeEnds != null) {
                report.writeNullField("route_length");
            }
            if (blocked) {
                writeTiles("blocked", map.blockedTiles().iterator(), report);
            }
            report.writeEndObject();
        }
        out.println();
    }

    private static void writeBounds(TileArea tiles, JsonGenerator report) throws IOException {
        report.writeObjectFieldStart("bounds");
        report.writeNumberField("x", tiles.minX());
        report.writeNumberField("y", tiles.minY());
        report.writeNumberField("width", tiles.width());
        report.writeNumberField("height", tiles.height());
        report.writeEndObject();
    }

    private static void writePlaces(WorldMap map, JsonGenerator report) throws IOException {
        report.writeArrayFieldStart("places");
        for (Place place : map.places()) {
            report.writeStartObject();
            report.writeStringField("name", place.name());
            report.writeStringField("type", place.type());
            report.writeNumberField("x_m", place.centre().x());
            report.writeNumberField("y_m", place.centre().y());
            report.writeNumberField("width_m", place.widthM());
            report.writeNumberField("height_m", place.heightM());
            report.writeArrayFieldStart("outline_m");
            for (Vec3 corner : place.outline()) {
                report.writeArray(new double[] {corner.x(), corner.y()}, 0, 2);
            }
            report.writeEndArray();
            report.writeBooleanField("spawn", map.isSpawnPoint(place));
            report.writeObjectFieldStart("properties");
            for (Map.Entry<String, String> property : place.properties().entrySet()) {
                report.writeStringField(property.getKey(), property.getValue());
            }
            report.writeEndObject();
            report.writeEndObject();
        }
        report.writeEndArray();
    }

    static void writeTexts(String key, List<String> texts, JsonGenerator report) throws IOException {
        report.writeFieldName(key);
        report.writeArray(texts.toArray(String[]::new), 0, texts.size());
    }

    private static void writeTiles(String key, Iterator<Tile> tiles, JsonGenerator report) throws IOException {
        report.writeArrayFieldStart(key);
        while (tiles.hasNext()) {
            Tile tile = tiles.next();
            report.writeArray(new int[] {tile.x(), tile.y()}, 0, 2);
        }
        report.writeEndArray();
    }

    private static List<String> conventions(WorldMap map) {
        return map.conventions().stream().map(Convention::label).toList();
    }

    private static String span(TileLayout tiles) {
        TileArea area = tiles.area();
        return show(area.tile(0)) + " to " + show(area.tile(area.count() - 1));
    }

    private static String show(Tile tile) {
        return tile.x() + "," + tile.y();
    }

    static String rounded(double value, int decimals) {
        return BigDecimal.valueOf(value)
                .setScale(decimals, RoundingMode.HALF_UP)
                .stripTrailingZeros()
                .toPlainString();
    }
}
