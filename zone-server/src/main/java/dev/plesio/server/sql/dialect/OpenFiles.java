package dev.plesio.server.sql.dialect;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Notices that the files of an open SQLite store have been deleted, moved or replaced. SQLite does not: it goes on
 * writing to files that nobody can find again.
 *
 * @param keys the file system's identity of each file
 */
record OpenFiles(Map<Path, Optional<Object>> keys) {
    static final OpenFiles NONE = new OpenFiles(Map.of());

    /** Call this after SQLite has opened all of its files. */
    static OpenFiles in(Path folder) {
        return new OpenFiles(Stream.of(DataFolder.FILE, DataFolder.WAL, DataFolder.WAL_INDEX)
                .map(folder::resolve)
                .collect(Collectors.toMap(file -> file, OpenFiles::keyOf)));
    }

    /** A file that is no longer the one that was opened, if there is any. */
    Optional<Path> missing() {
        return keys.keySet().stream()
                .filter(file -> !keyOf(file).equals(keys.get(file)))
                .min(Path::compareTo);
    }

    void require() throws SQLException {
        Optional<Path> missing = missing();
        if (missing.isPresent()) {
            throw new SQLException(missing.get() + " has been deleted, moved or replaced");
        }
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
