package dev.plesio.server.maps.tiled;

import dev.plesio.server.maps.geometry.Projection;
import dev.plesio.server.maps.input.Limit;
import dev.plesio.server.maps.input.NamePattern;
import dev.plesio.server.maps.input.Printable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads the maps that a Tiled {@code .world} file lists, or names by patterns. */
final class WorldFile {
    private final TiledContext context;
    private final List<Layer> maps = new ArrayList<>();

    WorldFile(TiledContext context) {
        this.context = context;
    }

    /** Each map as the group around its layers. */
    List<Layer> read(Element world) {
        for (Element map : world.children("map")) {
            if (!map.has("fileName")) {
                throw map.refuse("this map has no fileName");
            }
            add(map, map.text("fileName"), map.number("x", 0), map.number("y", 0));
        }
        List<Element> patterns = world.children("pattern");
        Path folder = world.file().toAbsolutePath().resolveSibling(".");
        List<String> names = patterns.isEmpty()
                ? List.of()
                : TiledFiles.list(folder, "", world.where() + ": cannot list its folder");
        patterns.forEach(pattern -> addMatches(pattern, names));
        if (maps.isEmpty()) {
            throw world.refuse("this world has no maps"
                    + (patterns.isEmpty() ? "; add some in Tiled" : ": no file in its folder fits its patterns"));
        }
        return maps;
    }

    private void addMatches(Element pattern, List<String> names) {
        NamePattern regexp = new NamePattern(pattern, context.limits());
        int before = maps.size();
        for (String name : names) {
            regexp.find(name).ifPresent(match -> {
                double x = position(pattern, "X", String.valueOf(match.group(1)), name);
                double y = position(pattern, "Y", String.valueOf(match.group(2)), name);
                add(pattern, name, x, y);
            });
        }
        if (maps.size() == before) {
            String shown = Printable.quote(pattern.text("regexp"));
            context.warnings().add("the pattern " + shown + " fits no file beside the world");
        }
    }

    private static double position(Element pattern, String axis, String number, String name) {
        double steps = pattern.parseNumber("a coordinate in the name " + Printable.quote(name), number);
        double pixels = steps * pattern.number("multiplier" + axis, 1) + pattern.number("offset" + axis, 0);
        if (Math.abs(pixels) > Element.MAX_NUMBER) {
            throw pattern.refuse("the position of " + Printable.quote(name) + " is out of range");
        }
        return pixels;
    }

    /**
     * Adds a map whose top left corner is at this position, in the screen's pixels. A map is read anew each time that
     * it is named, so that it counts against the limits each time.
     */
    private void add(Element from, String name, double x, double y) {
        context.limits().spend(Limit.MAPS, 1, from);
        Element map = context.files().read(from, TiledFiles.locate(from, name, "map"), "map");
        Element first = maps.isEmpty() ? map : maps.get(0).element();
        Projection own = Projection.of(map);
        String grid = Projection.of(first).grid();
        if (!own.grid().equals(grid)) {
            throw map.refuse("the maps of a world need the same grid, but this has " + own.grid() + ", and "
                    + first.file() + " has " + grid);
        }
        // The first tile of an isometric map is drawn half a tile further right for each of its rows.
        double moreRows = own.isIsometric() ? (double) (map.integer("height") - first.integer("height")) : 0;
        maps.add(new Layer(map, own.moved(x + moreRows * own.tileWidth() / 2, y), false));
    }
}
