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
    private final TiledFiles files;
    private final MapLimits limits;
    private final List<Entry> entries = new ArrayList<>();

    private WorldFile(Element world, TiledFiles files, MapLimits limits) {
        this.world = world;
        this.files = files;
        this.limits = limits;
    }

    static List<Entry> read(Element world, TiledFiles files, MapLimits limits, Warnings warnings) throws MapException {
        WorldFile reader = new WorldFile(world, files, limits);
        for (Element map : world.children("map")) {
            if (!map.has("fileName")) {
                throw map.refuse("this map has no fileName");
            }
            reader.add(map, map.text("fileName"), map.number("x", 0), map.number("y", 0));
        }
        List<Element> patterns = world.children("pattern");
        List<String> names = patterns.isEmpty() ? List.of() : reader.namesBeside();
        for (Element pattern : patterns) {
            if (!reader.addMatches(pattern, names)) {
                warnings.add(
                        "the pattern " + Printable.quote(pattern.text("regexp")) + " fits no file beside the world");
            }
        }
        if (reader.entries.isEmpty()) {
            throw world.refuse("this world has no maps"
                    + (patterns.isEmpty() ? "; add some in Tiled" : ": no file in its folder fits its patterns"));
        }
        return reader.entries;
    }

    private boolean addMatches(Element pattern, List<String> names) throws MapException {
        NamePattern regexp = new NamePattern(pattern, limits);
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
        entries.add(new Entry(files.read(from, TiledFiles.locate(from, name, "map"), "map"), x, y));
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
