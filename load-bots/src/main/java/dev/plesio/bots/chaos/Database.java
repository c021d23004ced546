package dev.plesio.bots.chaos;

import dev.plesio.bots.cluster.ClusterException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A cluster's database, which a test can make unavailable. */
public interface Database extends AutoCloseable {
    /** The SQLite store in a data folder. */
    static Database sqlite(Path folder) {
        return new SqliteLock(folder);
    }

    /** The PostgreSQL database at a {@code jdbc:postgresql:} URL. */
    static Database postgres(String url) throws ClusterException {
        return new PostgresRelay(url);
    }

    /** The settings, each as {@code KEY=VALUE}, that make the nodes reach the database through this object. */
    List<String> settings();

    /** Makes the database unavailable, runs the callback, and restores it after this long or when interrupted. */
    void makeUnavailable(Duration length, Runnable onUnavailable) throws ClusterException, InterruptedException;

    @Override
    void close();
}
