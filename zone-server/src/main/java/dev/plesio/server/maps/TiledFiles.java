package dev.plesio.server.maps;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Parses a Tiled map, and finds the tilesets and templates that it names, each parsed once. */
final class TiledFiles {
    private static final List<String> KINDS = List.of("map", "tileset", "template");

    private record Link(Path from, String name, String kind) {}

    private final Budget budget;
    private final Map<Link, Element> byLink = new HashMap<>();
    private final Map<Path, Element> byRealPath = new HashMap<>();

    TiledFiles(Budget budget) {
        this.budget = budget;
    }

    /** The root of a file that must be a Tiled {@code kind}, in either syntax. */
    Element parse(SourceText text, String kind) throws IOException, MapException {
        return switch (text.syntax()) {
            case XML -> ofKind(XmlTree.parse(text, budget), kind);
            case JSON -> ofKind(JsonTree.parse(text, budget), kind);
            case PLAIN ->
                throw new MapException(text.file().toString(), "not a Tiled " + kind + ": it is neither XML nor JSON");
        };
    }

    /** The root of the file that an attribute names, relative to the file in which it stands. */
    Element follow(Element from, String attribute, String kind) throws MapException {
        Link link = new Link(from.file(), from.text(attribute), kind);
        Element root = byLink.get(link);
        if (root == null) {
            if (byLink.size() == Budget.MAX_LINKS) {
                throw from.refuse("the map names over " + Budget.MAX_LINKS + " tilesets and templates; use fewer");
            }
            root = load(from, link);
            byLink.put(link, root);
        }
        return root;
    }

    private Element load(Element from, Link link) throws MapException {
        String what = "cannot read the " + link.kind + " " + Printable.quote(link.name);
        Path file;
        try {
            file = link.from.resolveSibling(link.name.replace('\\', '/'));
        } catch (InvalidPathException problem) {
            throw new MapException(from.where(), what + ": that is not a valid path", problem);
        }
        // A pipe or a device would keep the reader waiting for ever.
        if (!Files.isRegularFile(file)) {
            throw from.refuse(what + ": there is no file at " + file + "; put it there, or correct the path");
        }
        try (SourceText text = SourceText.open(file, budget)) {
            Path real = file.toRealPath();
            Element root = byRealPath.get(real);
            if (root == null) {
                root = parse(text, link.kind);
                byRealPath.put(real, root);
            }
            return ofKind(root, link.kind);
        } catch (IOException problem) {
            throw new MapException(from.where(), what + ": " + SourceText.explain(problem), problem);
        }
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
