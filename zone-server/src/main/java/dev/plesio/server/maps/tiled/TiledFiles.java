package dev.plesio.server.maps.tiled;

import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.input.Limit;
import dev.plesio.server.maps.input.MapLimits;
import dev.plesio.server.maps.input.Printable;
import dev.plesio.server.maps.input.SourceText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Parses Tiled files, and finds those that they name. Each tileset and template is parsed once. */
final class TiledFiles {
    private static final List<String> KINDS = List.of("map", "tileset", "template", "world", "project");

    private record Link(Path folder, String name, String kind) {}

    private final MapLimits limits;
    private final Map<Link, Element> byLink = new HashMap<>();
    private final Map<Path, Element> byRealPath = new HashMap<>();

    TiledFiles(MapLimits limits) {
        this.limits = limits;
    }

    static Element parseMapOrWorld(SourceText text) throws IOException {
        Element root = parse(text, "map");
        return root.tag().equals("world") ? root : ofKind(root, "map");
    }

    /** The root of the file that an attribute names, relative to the file that contains it. */
    Element follow(Element from, String attribute, String kind) {
        return byLink.computeIfAbsent(new Link(from.file().resolveSibling("."), from.text(attribute), kind), link -> {
            limits.spend(Limit.LINKS, 1, from);
            Path file = locate(from, link.name, kind);
            try {
                return ofKind(byRealPath.computeIfAbsent(file.toRealPath(), real -> read(from, file, kind)), kind);
            } catch (IOException problem) {
                throw new MapException(cannotRead(from, kind, file.toString()), problem);
            }
        });
    }

    /** The root of a file that must be a Tiled {@code kind}, in either syntax. */
    Element read(Element from, Path file, String kind) {
        try (InputStream bytes = SourceText.open(file)) {
            return ofKind(parse(new SourceText(file, bytes, limits), kind), kind);
        } catch (IOException problem) {
            throw new MapException(cannotRead(from, kind, file.toString()), problem);
        }
    }

    /** The file that an element names, relative to the file that contains it. */
    static Path locate(Element from, String name, String kind) {
        try {
            Path file = from.file().resolveSibling(name.replace('\\', '/'));
            // A pipe or a device would keep the reader waiting for ever.
            if (Files.isRegularFile(file)) {
                return file;
            }
            throw new MapException(
                    cannotRead(from, kind, name),
                    "there is no file at " + file + "; put it there, or correct the path");
        } catch (InvalidPathException problem) {
            throw new MapException(cannotRead(from, kind, name), "that is not a valid path", problem);
        }
    }

    /** The names of the files in a folder that end like this, sorted. Hidden ones are left out, as in Tiled. */
    static List<String> list(Path folder, String ending, String whereIfFailed) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.map(entry -> String.valueOf(entry.getFileName()))
                    .filter(name -> name.endsWith(ending) && !name.startsWith("."))
                    .filter(name -> Files.isRegularFile(folder.resolve(name)))
                    .sorted()
                    .toList();
        } catch (UncheckedIOException problem) {
            throw new MapException(whereIfFailed, Objects.requireNonNull(problem.getCause()));
        } catch (IOException problem) {
            throw new MapException(whereIfFailed, problem);
        }
    }

    private static Element parse(SourceText text, String kind) throws IOException {
        return switch (text.syntax()) {
            case XML -> XmlTree.parse(text);
            case JSON -> JsonTree.parse(text);
            case PLAIN -> throw text.refuse(0, "not a Tiled " + kind + ": it is neither XML nor JSON");
        };
    }

    private static String cannotRead(Element from, String kind, String name) {
        return from.where() + ": cannot read the " + kind + " " + Printable.quote(name);
    }

    private static Element ofKind(Element root, String kind) {
        if (root.tag().equals(kind)) {
            return root;
        }
        throw new MapException(
                root.file().toString(),
                KINDS.contains(root.tag())
                        ? "this is a Tiled " + root.tag() + ", where a " + kind + " is needed"
                        : "not a Tiled " + kind + "; save or export one from Tiled as XML or JSON");
    }
}
