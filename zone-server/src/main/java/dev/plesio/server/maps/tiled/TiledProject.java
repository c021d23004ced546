package dev.plesio.server.maps.tiled;

import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.input.Printable;
import dev.plesio.server.maps.input.SourceText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The classes of the Tiled project that a map belongs to. The project file is found and read on first use. */
final class TiledProject {
    private static final String EXTENSION = ".tiled-project";

    private final Element map;
    private final int folders;
    private final TiledFiles files;
    private final Warnings warnings;
    private @Nullable Map<String, Element> classes;

    /** Uses the nearest project within {@code folders} folders, from the map's own upwards. */
    TiledProject(Element map, int folders, TiledFiles files, Warnings warnings) {
        this.map = map;
        this.folders = folders;
        this.files = files;
        this.warnings = warnings;
    }

    /** The members of a class, as properties with their default values. */
    @Nullable
    Element membersOf(String className) throws MapException {
        if (className.isEmpty()) {
            return null;
        }
        if (classes == null) {
            classes = readClasses();
        }
        return classes.get(className);
    }

    private Map<String, Element> readClasses() throws MapException {
        Map<String, Element> byName = new HashMap<>();
        Path file = find();
        if (file != null) {
            for (Element type : files.read(map, file, "project").children("propertytype")) {
                Element members = type.child("properties");
                if (members != null) {
                    byName.put(type.text("name"), members);
                }
            }
        }
        return byName;
    }

    private @Nullable Path find() throws MapException {
        Path folder = map.file().toAbsolutePath().normalize().getParent();
        for (int i = 0; i < folders && folder != null && Files.isReadable(folder); i++, folder = folder.getParent()) {
            try {
                List<Path> found = TiledFiles.list(folder, "*" + EXTENSION);
                if (found.size() > 1) {
                    warnings.add("there are " + found.size() + " Tiled projects in "
                            + Printable.quote(folder.toString()) + "; classes' defaults come from "
                            + Printable.quote(String.valueOf(found.get(0).getFileName())));
                }
                if (!found.isEmpty()) {
                    return found.get(0);
                }
            } catch (IOException problem) {
                throw new MapException(
                        folder.toString(), "cannot look for a Tiled project: " + SourceText.explain(problem), problem);
            }
        }
        return null;
    }
}
