package dev.plesio.server.maps.tiled;

import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.input.MapLimits;
import dev.plesio.server.maps.input.Printable;
import dev.plesio.server.maps.input.SourceText;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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

    Element parseMapOrWorld(SourceText text) throws IOException, MapException {
        Element root = parse(text, "map");
        return root.tag().equals("world") ? root : ofKind(root, "map");
    }

    private Element parse(SourceText text, String kind) throws IOException, MapException {
        return switch (text.syntax()) {
            case XML -> XmlTree.parse(text, limits);
            case JSON -> JsonTree.parse(text, limits);
            case PLAIN ->
                throw new MapException(text.file().toString(), "not a Tiled " + kind + ": it is neither XML nor JSON");
        };
    }

    /** The root of the file that an attribute names, relative to the file that contains it. */
    Element follow(Element from, String attribute, String kind) throws MapException {
        Link link = new Link(from.file().resolveSibling("."), from.text(attribute), kind);
        Element root = byLink.get(link);
        if (root == null) {
            if (byLink.size() == MapLimits.MAX_LINKS) {
                throw from.refuse("the map names over " + MapLimits.MAX_LINKS + " tilesets and templates; use fewer");
            }
            root = load(from, link);
            byLink.put(link, root);
        }
        return root;
    }

    /** The root of a file that must be a Tiled {@code kind}, in either syntax. */
    Element read(Element from, Path file, String kind) throws MapException {
        try (SourceText text = SourceText.open(file, limits)) {
            return ofKind(parse(text, kind), kind);
        } catch (IOException problem) {
            throw unreadable(from, file, kind, problem);
        }
    }

    /** The file that an element names, relative to the file that contains it. */
    static Path locate(Element from, String name, String kind) throws MapException {
        String what = "cannot read the " + kind + " " + Printable.quote(name);
        Path file;
        try {
            file = from.file().resolveSibling(name.replace('\\', '/'));
        } catch (InvalidPathException problem) {
            throw new MapException(from.where(), what + ": that is not a valid path", problem);
        }
        // A pipe or a device would keep the reader waiting for ever.
        if (!Files.isRegularFile(file)) {
            throw from.refuse(what + ": there is no file at " + file + "; put it there, or correct the path");
        }
        return file;
    }

    /** The files in a folder whose names match a glob, sorted. Hidden ones are left out, as in Tiled. */
    static List<Path> list(Path folder, String glob) throws IOException {
        List<Path> files = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
            for (Path entry : entries) {
                if (!String.valueOf(entry.getFileName()).startsWith(".") && Files.isRegularFile(entry)) {
                    files.add(entry);
                }
            }
        } catch (DirectoryIteratorException problem) {
            throw problem.getCause();
        }
        Collections.sort(files);
        return files;
    }

    private Element load(Element from, Link link) throws MapException {
        Path file = locate(from, link.name, link.kind);
        try {
            Path real = file.toRealPath();
            Element root = byRealPath.get(real);
            if (root == null) {
                root = read(from, file, link.kind);
                byRealPath.put(real, root);
            }
            return ofKind(root, link.kind);
        } catch (IOException problem) {
            throw unreadable(from, file, link.kind, problem);
        }
    }

    private static MapException unreadable(Element from, Path file, String kind, IOException problem) {
        return new MapException(
                from.where(),
                "cannot read the " + kind + " " + Printable.quote(file.toString()) + ": " + SourceText.explain(problem),
                problem);
    }

    private static Element ofKind(Element root, String kind) throws MapException {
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
