package dev.plesio.bots.chaos;

import dev.plesio.bots.cluster.ClusterException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;

/** Makes a SQLite store unavailable by holding its write lock. The nodes can still read. */
record SqliteLock(Path folder) implements Database {
    private static final int LOCK_WAIT_MS = 30_000;

    @Override
    public List<String> settings() {
        return List.of();
    }

    @Override
    public void makeUnavailable(Duration length, Runnable onUnavailable) throws ClusterException, InterruptedException {
        // With mode=rw a missing file is an error, and is not created.
        String url = "jdbc:sqlite:" + folder.resolve("store.db").toUri() + "?mode=rw";
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute("PRAGMA busy_timeout = " + LOCK_WAIT_MS);
            statement.execute("BEGIN IMMEDIATE");
            onUnavailable.run();
            Thread.sleep(length.toMillis());
        } catch (SQLException e) {
            throw new ClusterException("cannot lock the store in " + folder + ": " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        // Nothing is held between two faults.
    }
}
