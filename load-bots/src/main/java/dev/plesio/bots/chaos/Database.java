package dev.plesio.bots.chaos;

import dev.plesio.bots.cluster.ClusterException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A cluster's store, as something that can be taken away from it. */
public interface Database extends AutoCloseable {
    /** The SQLite store in a data folder. */
    static Database sqlite(Path folder) {
        return new SqliteLock(folder);
    }

    /** The PostgreSQL database at a {@code jdbc:postgresql:} URL. */
    static Database postgres(String url) throws ClusterException {
        return new PostgresRelay(url);
    }

    /** What the nodes need in order to reach it this way, each as {@code KEY=VALUE}. */
    List<String> settings();

    /** Takes it away, runs {@code away}, and gives it back after this long or when interrupted. */
    void withhold(Duration length, Runnable away) throws ClusterException, InterruptedException;

    @Override
    void close();
}
