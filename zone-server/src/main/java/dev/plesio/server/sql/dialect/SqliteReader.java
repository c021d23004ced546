package dev.plesio.server.sql.dialect;

import dev.plesio.server.sql.StoreException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.io.file.PathUtils;

/**
 * Reads a SQLite store without writing to its folder. Even in read-only mode, SQLite normally creates a missing log and
 * log index. That fails in a read-only folder, and leaves files behind in any other.
 */
public final class SqliteReader {
    private static final int ATTEMPTS = 3;
    private static final List<String> FILES =
            List.of(DataFolder.FILE, DataFolder.WAL, DataFolder.WAL_INDEX, DataFolder.JOURNAL);

    public interface Use<T> {
        T on(Sqlite store) throws SQLException, IOException;
    }

    private record Stamp(long bytes, FileTime modified) {}

    private SqliteReader() {}

    /** Runs {@code use}, and runs it again if a node starts on the store meanwhile. */
    public static <T> T read(Path folder, Use<T> use) throws SQLException, IOException {
        if (Files.isRegularFile(folder)) {
            throw new StoreException(folder + " is a file. Name the folder that holds " + DataFolder.FILE);
        }
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Map<String, Stamp> files = filesIn(folder);
            if (files.containsKey(DataFolder.WAL) && files.containsKey(DataFolder.WAL_INDEX)) {
                return open(folder, Sqlite.uriIn(folder), true, use);
            }
            // No node has the store open. Neither branch takes a lock, so the result counts only if that is
            // still so afterwards.
            try {
                T result = files.size() == 1
                        ? open(folder, Sqlite.uriIn(folder) + "?immutable=1", true, use)
                        : recoverCopy(folder, files.keySet(), use);
                if (files.equals(filesIn(folder))) {
                    return result;
                }
            } catch (SQLException | IOException e) {
                if (files.equals(filesIn(folder))) {
                    throw e;
                }
            }
        }
        throw new StoreException("nodes keep starting and stopping on the store in " + folder + ". Try again");
    }

    /** A crash has left a log without its index. Replaying the log needs write access, so it is done on a copy. */
    private static <T> T recoverCopy(Path folder, Set<String> names, Use<T> use) throws SQLException, IOException {
        Path copy = Files.createTempDirectory("plesio-store");
        try {
            for (String name : names) {
                // Not by Files.copy of a path, which would keep a file read-only.
                try (InputStream original = Files.newInputStream(folder.resolve(name))) {
                    Files.copy(original, copy.resolve(name));
                }
            }
            return open(folder, Sqlite.uriIn(copy), false, use);
        } finally {
            PathUtils.deleteDirectory(copy);
        }
    }

    private static <T> T open(Path folder, String uri, boolean readOnly, Use<T> use) throws SQLException, IOException {
        try (Sqlite store = new Sqlite(folder, uri, readOnly)) {
            return use.on(store);
        }
    }

    private static Map<String, Stamp> filesIn(Path folder) throws IOException, StoreException {
        Map<String, Stamp> files = new HashMap<>();
        for (String name : FILES) {
            Path file = folder.resolve(name);
            if (Files.notExists(file)) {
                continue;
            }
            if (!Files.isReadable(file)) {
                throw new StoreException("no permission to read " + file);
            }
            files.put(name, new Stamp(Files.size(file), Files.getLastModifiedTime(file)));
        }
        if (!files.containsKey(DataFolder.FILE)) {
            throw StoreException.none("SQLite in " + folder);
        }
        return files;
    }
}
