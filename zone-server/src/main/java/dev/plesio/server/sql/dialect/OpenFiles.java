package dev.plesio.server.sql.dialect;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Notices that the files of an open SQLite store have been deleted, moved or replaced. SQLite does not: it goes on
 * writing to files that nobody can find again.
 */
final class OpenFiles {
    /** The file system's identity of each file. */
    private final Map<Path, Optional<Object>> keys = new HashMap<>();

    /** Call this after SQLite has opened all of its files. */
    OpenFiles(Path folder) {
        for (String name : List.of(DataFolder.FILE, DataFolder.WAL, DataFolder.WAL_INDEX)) {
            keys.put(folder.resolve(name), keyOf(folder.resolve(name)));
        }
    }

    /** A file that is no longer the one that was opened, if there is any. */
    Optional<Path> missing() {
        return keys.entrySet().stream()
                .filter(file -> !file.getValue().equals(keyOf(file.getKey())))
                .map(Map.Entry::getKey)
                .sorted()
                .findFirst();
    }

    /** Looks without opening it, since closing a file drops the whole process's locks on it. */
    private static Optional<Object> keyOf(Path file) {
        try {
            return Optional.ofNullable(
                    Files.readAttributes(file, BasicFileAttributes.class).fileKey());
        } catch (IOException gone) {
            return Optional.empty();
        }
    }
}
