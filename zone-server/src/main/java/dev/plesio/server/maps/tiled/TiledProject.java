package dev.plesio.server.maps.tiled;

import dev.plesio.server.maps.input.Printable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The classes of the Tiled project that a map belongs to. The project file is found and read on first use. */
final class TiledProject {
    private final Element map;
    private final int folders;
    private final TiledFiles files;
    private final Warnings warnings;
    private final Map<String, Element> classes = new HashMap<>();
    private boolean searched;

    /** Uses the nearest project within {@code folders} folders, from the map's own upwards. */
    TiledProject(Element map, int folders, TiledFiles files, Warnings warnings) {
        this.map = map;
        this.folders = folders;
        this.files = files;
        this.warnings = warnings;
    }

    /** The members of a class, as properties with their default values. */
    @Nullable
    Element membersOf(String className) {
        if (!searched && !className.isEmpty()) {
            searched = true;
            find().ifPresent(this::readClasses);
        }
        return classes.get(className);
    }

    private void readClasses(Path file) {
        for (Element type : files.read(map, file, "project").children("propertytype")) {
            Element members = type.child("properties");
            if (members != null && type.has("name")) {
                classes.put(type.text("name"), members);
            }
        }
    }

    private Optional<Path> find() {
        Path folder = map.file().toAbsolutePath().normalize().getParent();
        for (int i = 0; i < folders && folder != null && Files.isReadable(folder); i++, folder = folder.getParent()) {
            List<String> found =
                    TiledFiles.list(folder, ".tiled-project", folder + ": cannot look for a Tiled project");
            if (found.size() > 1) {
                warnings.add("there are " + found.size() + " Tiled projects in " + Printable.quote(folder.toString())
                        + "; classes' defaults come from " + Printable.quote(found.get(0)));
            }
            if (!found.isEmpty()) {
                return Optional.of(folder.resolve(found.get(0)));
            }
        }
        return Optional.empty();
    }
}
