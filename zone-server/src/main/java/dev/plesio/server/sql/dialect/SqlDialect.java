package dev.plesio.server.sql.dialect;

import dev.plesio.server.sql.SchemaVersion;
import dev.plesio.server.sql.StoreException;
import java.io.IOException;
import java.sql.SQLException;

/** A connection to SQLite or PostgreSQL, hiding their differences. {@code toString} names it for users. Thread-safe. */
public interface SqlDialect extends AutoCloseable {
    interface Work<T> {
        T run(SqlSession session) throws SQLException;
    }

    /** Read-only work that may throw an exception of its own. */
    interface Reading<T, E extends Exception> {
        T run(SqlSession session) throws SQLException, E;
    }

    /** One transaction, which is on disk when this returns. If this throws, it may have committed all the same. */
    <T> T write(Work<T> work) throws SQLException;

    /** Reads one consistent snapshot. It has no time limit, and blocks no other process. */
    <T, E extends Exception> T read(Reading<T, E> work) throws SQLException, E;

    /** A short read on a writer's connection, which waits for no other process. */
    <T> T quickRead(Work<T> work) throws SQLException;

    /**
     * Brings the tables up to {@link SchemaVersion#CURRENT}. Of several nodes that do so at once, each waits its turn.
     *
     * @param check may refuse the store before anything in it changes
     */
    void migrate(Reading<?, StoreException> check) throws SQLException, IOException, StoreException;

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
