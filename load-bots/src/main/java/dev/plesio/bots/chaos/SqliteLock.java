package dev.plesio.bots.chaos;

import dev.plesio.bots.cluster.ClusterException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;

/** Takes a SQLite store away by holding its write lock. The nodes can still read. */
record SqliteLock(Path folder) implements Database {
    private static final int LOCK_WAIT_MS = 30_000;

    @Override
    public List<String> settings() {
        return List.of();
    }

    @Override
    public void withhold(Duration length, Runnable away) throws ClusterException, InterruptedException {
        // With mode=rw a file that is not there is an error, and is not made.
        String url = "jdbc:sqlite:" + folder.resolve("store.db").toUri() + "?mode=rw";
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute("PRAGMA busy_timeout = " + LOCK_WAIT_MS);
            statement.execute("BEGIN IMMEDIATE");
            away.run();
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
