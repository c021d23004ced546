package dev.plesio.server.sql.dialect;

import dev.plesio.server.settings.StoreSettings;
import dev.plesio.server.sql.StoreException;
import java.io.IOException;
import java.sql.SQLException;

/** A connection to SQLite or PostgreSQL, hiding their differences. {@code toString} names it for users. Thread-safe. */
public interface SqlDialect extends AutoCloseable {
    interface Work<T> {
        T run(SqlSession session) throws SQLException;
    }

    /** Opens the database for writing, with at most this many connections. */
    static SqlDialect open(StoreSettings settings, int connections) throws StoreException {
        return settings.url().isEmpty()
                ? StoreException.attempt("open", settings, () -> Sqlite.in(settings.data()))
                : new Postgres(settings, connections);
    }

    /** One transaction, which is on disk when this returns. If this throws, it may have committed all the same. */
    <T> T write(Work<T> work) throws SQLException;

    /** A short read on a writer's connection, which waits for no other process. */
    <T> T quickRead(Work<T> work) throws SQLException;

    /** One transaction without a time limit. Of several nodes that migrate at once, each waits its turn. */
    void migrate(Work<?> migration) throws SQLException, IOException;

    /**
     * Takes a node's <i>liveness lock</i>, which the store releases at {@link #close}, and as soon as this process ends.
     * A paused process keeps it. In PostgreSQL it is also released while the connection is broken. Call this first.
     */
    void holdLivenessLock(long uid) throws IOException;

    /** Whether any process holds that node's liveness lock. The caller must hold one of its own. */
    boolean isLivenessLockHeld(long uid) throws SQLException, IOException;

    /** Whether the store's files are no longer where they were opened. */
    default boolean isGone() {
        return false;
    }

    /** How many transactions are worth running at once. */
    int writers();

    /** Whether a statement's values caused this failure, and not the state of the database. */
    boolean isCausedByValues(SQLException failure);

    @Override
    void close();
}
