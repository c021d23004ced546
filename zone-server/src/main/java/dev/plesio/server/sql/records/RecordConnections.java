package dev.plesio.server.sql.records;

import dev.plesio.server.core.persistence.store.RecordQuery;
import dev.plesio.server.records.v1.Records;
import dev.plesio.server.settings.StoreSettings;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.dialect.SqlDialect;
import org.jspecify.annotations.Nullable;

/**
 * The connections on which records are read. They are not the writers', so that no read delays a commit, and they are
 * opened at the first read. Thread-safe.
 */
public final class RecordConnections implements AutoCloseable {
    /** How many reads run at once on PostgreSQL. SQLite has one connection. */
    public static final int CONNECTIONS = 2;

    private final @Nullable StoreSettings settings;
    private @Nullable SqlDialect dialect;
    private boolean closed;

    public RecordConnections(StoreSettings settings) {
        this.settings = settings;
    }

    /** For a database in memory, which has only one connection. */
    public RecordConnections(SqlDialect shared) {
        this.settings = null;
        this.dialect = shared;
    }

    public Records.Page read(RecordQuery query) throws StoreException {
        SqlDialect open = open();
        return StoreException.attempt(
                "read",
                open,
                () -> open.quickRead(session -> {
                    if (session.dialect().equals("postgresql")) {
                        // A transaction of SQLite sees one moment as it is.
                        session.update("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
                    }
                    return RecordReader.read(session, query);
                }));
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (settings != null && dialect != null) {
            dialect.close();
        }
    }

    private synchronized SqlDialect open() throws StoreException {
        if (dialect == null) {
            if (closed || settings == null) {
                throw new StoreException("the store is closed");
            }
            dialect = SqlDialect.open(settings, CONNECTIONS);
        }
        return dialect;
    }
}
