package dev.plesio.server.maps.tiled;

import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.input.MapLimits;
import dev.plesio.server.maps.input.NamePattern;
import dev.plesio.server.maps.input.Printable;
import dev.plesio.server.maps.input.SourceText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Finds the maps that a Tiled {@code .world} file lists, or names by patterns. */
final class WorldFile {
    /** A map, and the position of its top left corner in the screen's pixels. */
    record Entry(Element map, double x, double y) {}

    private final Element world;
    private final TiledContext context;
    private final List<Entry> entries = new ArrayList<>();

    WorldFile(Element world, TiledContext context) {
        this.world = world;
        this.context = context;
    }

    List<Entry> read() throws MapException {
        for (Element map : world.children("map")) {
            if (!map.has("fileName")) {
                throw map.refuse("this map has no fileName");
            }
            add(map, map.text("fileName"), map.number("x", 0), map.number("y", 0));
        }
        List<Element> patterns = world.children("pattern");
        List<String> names = patterns.isEmpty() ? List.of() : namesBeside();
        for (Element pattern : patterns) {
            if (!addMatches(pattern, names)) {
                context.warnings()
                        .add("the pattern " + Printable.quote(pattern.text("regexp"))
                                + " fits no file beside the world");
            }
        }
        if (entries.isEmpty()) {
            throw world.refuse("this world has no maps"
                    + (patterns.isEmpty() ? "; add some in Tiled" : ": no file in its folder fits its patterns"));
        }
        return entries;
    }

    private boolean addMatches(Element pattern, List<String> names) throws MapException {
        NamePattern regexp = new NamePattern(pattern, context.limits());
        int before = entries.size();
        for (String name : names) {
            double[] numbers = regexp.numbersIn(name);
            if (numbers.length > 0) {
                add(
                        pattern,
                        name,
                        numbers[0] * pattern.number("multiplierX", 1) + pattern.number("offsetX", 0),
                        numbers[1] * pattern.number("multiplierY", 1) + pattern.number("offsetY", 0));
            }
        }
        return entries.size() > before;
    }

    /** A map is read anew each time that it is named, so that it counts against the limits each time. */
    private void add(Element from, String name, double x, double y) throws MapException {
        if (entries.size() == MapLimits.MAX_MAPS) {
            throw from.refuse("the world has over " + MapLimits.MAX_MAPS + " maps; join some");
        }
        if (Math.max(Math.abs(x), Math.abs(y)) > Element.MAX_NUMBER) {
            throw from.refuse("the position of " + Printable.quote(name) + " is out of range");
        }
        entries.add(new Entry(context.files().read(from, TiledFiles.locate(from, name, "map"), "map"), x, y));
    }

    private List<String> namesBeside() throws MapException {
        try {
            Path folder = Objects.requireNonNull(world.file().toAbsolutePath().getParent());
            return TiledFiles.list(folder, "*").stream()
                    .map(file -> String.valueOf(file.getFileName()))
                    .toList();
        } catch (IOException problem) {
            throw new MapException(world.where(), "cannot list its folder: " + SourceText.explain(problem), problem);
        }
    }
}
