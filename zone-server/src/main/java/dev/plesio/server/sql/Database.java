package dev.plesio.server.sql;

import dev.plesio.server.core.persistence.store.RecordQuery;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.records.v1.Records;
import dev.plesio.server.settings.StoreSettings;
import dev.plesio.server.sql.accounts.AccountNames;
import dev.plesio.server.sql.accounts.SearchTerms;
import dev.plesio.server.sql.dialect.SqlDialect;
import dev.plesio.server.sql.dialect.Sqlite;
import dev.plesio.server.sql.fencing.FencingTable;
import dev.plesio.server.sql.fencing.WriteGuard;
import dev.plesio.server.sql.inventory.InventoryCache;
import dev.plesio.server.sql.records.RecordConnections;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Blocking access to the store: each call returns once its transaction is on disk. Thread-safe. */
public final class Database implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Database.class);
    private static final int SECRET_BYTES = 32;

    /** What the store held when it was opened. */
    @SuppressWarnings("ArrayRecordComponent") // Never written to.
    private record AtOpening(byte[] secret, long rollbacks, long lastRollbackMs, boolean isNew) {}

    private final SqlDialect dialect;
    private final RecordConnections records;
    private final AtomicBoolean readsFail = new AtomicBoolean();
    private final AtOpening atOpening;
    private final InventoryCache inventories = new InventoryCache();
    private volatile WriteGuard guard;

    private Database(SqlDialect dialect, RecordConnections records, Random random) throws SQLException {
        this.records = records;
        this.dialect = dialect;
        byte[] proposed = new byte[SECRET_BYTES];
        random.nextBytes(proposed);
        String select = """
                SELECT secret, (SELECT max(number) FROM rollbacks), (SELECT max(time_ms) FROM rollbacks),
                  NOT (EXISTS (SELECT 1 FROM game) OR EXISTS (SELECT 1 FROM accounts) OR EXISTS (SELECT 1 FROM saves))
                FROM store""";
        atOpening = dialect.write(session -> {
            session.update("INSERT INTO store (id, secret) VALUES (1, ?) ON CONFLICT DO NOTHING", (Object) proposed);
            return session.one(
                    select, row -> new AtOpening(row.getBytes(1), row.getLong(2), row.getLong(3), row.getBoolean(4)));
        });
        guard = new WriteGuard(dialect, null, atOpening.rollbacks);
    }

    /** Makes the store if there is none, and migrates one from an older version. */
    public static Database open(StoreSettings settings) throws StoreException {
        return open(settings, null);
    }

    /** Given a game, it refuses the store of another, and leaves it untouched. */
    static Database open(StoreSettings settings, @Nullable StoredGame game) throws StoreException {
        SqlDialect dialect = SqlDialect.open(settings, settings.connections());
        try {
            return StoreException.attempt("open", settings, () -> {
                dialect.migrate(session -> {
                    long format = SchemaVersion.of(session, settings);
                    if (game != null) {
                        game.check(session, settings);
                    }
                    return SchemaVersion.upgrade(session, format);
                });
                // Each step is a transaction, so this is safe to interrupt.
                int filled;
                do {
                    filled = dialect.write(AccountNames::fillInSome) + dialect.write(SearchTerms::fillInSome);
                } while (filled > 0);
                return new Database(dialect, new RecordConnections(settings), new SecureRandom());
            });
        } catch (StoreException e) {
            dialect.close();
            throw e;
        }
    }

    /** An empty store in memory. It is deterministic: the same requests get the same results, and the secret is fixed. */
    public static Database inMemory() {
        try {
            Sqlite sqlite = Sqlite.inMemory();
            sqlite.write(session -> SchemaVersion.upgrade(session, 0));
            return new Database(sqlite, new RecordConnections(sqlite), new Random(0));
        } catch (SQLException e) {
            throw new IllegalStateException("SQLite does not start", e);
        }
    }

    /** From now on, writes succeed only while the {@link FencingTable} lists this node. */
    public void writeAs(long uid) {
        guard = new WriteGuard(dialect, uid, atOpening.rollbacks);
    }

    public Result execute(Request request) {
        return request instanceof Request.ReadRecords read
                ? tryToRead(read.query())
                : execute(List.of(request)).get(0);
    }

    /** Reads a page on a connection that no writer waits for. */
    public Records.Page read(RecordQuery query) throws StoreException {
        return records.read(query);
    }

    private Result tryToRead(RecordQuery query) {
        try {
            Records.Page page = read(query);
            readsFail.set(false);
            return new Result.RecordsRead(page);
        } catch (StoreException | RuntimeException e) {
            if (!readsFail.getAndSet(true)) {
                LOG.warn("Reads of records fail: {}", e.getMessage());
            }
            return new Result.RecordsRead(null);
        }
    }

    /** Runs the requests in order, with one commit for all. A request with a value that the database rejects fails alone. */
    public List<Result> execute(List<Request> requests) {
        try {
            InventoryCache.Lookup cached = inventories.asOfNow();
            Batch.Outcome outcome = guard.write(session -> Batch.run(session, requests, cached));
            inventories.putAll(outcome.written());
            return outcome.results();
        } catch (SQLException | RuntimeException e) {
            if (e instanceof SQLException failure && !dialect.isCausedByValues(failure)) {
                guard.noteFailure(failure);
            } else if (requests.size() > 1) {
                return requests.stream().map(this::execute).toList();
            } else {
                String type = requests.get(0).getClass().getSimpleName();
                LOG.error("The store cannot take a request: {}", type, e);
            }
            return Collections.nCopies(requests.size(), new Result.Unavailable());
        }
    }

    /** A short read, which shares the writers' connections. */
    public <T> T quickRead(SqlDialect.Work<T> work) throws StoreException {
        return StoreException.attempt("reach", dialect, () -> dialect.quickRead(work));
    }

    /** Runs one transaction, which is fenced like any other. */
    public <T> T write(SqlDialect.Work<T> work) throws StoreException {
        return StoreException.attempt("write to", dialect, () -> guard.write(work));
    }

    /** Knows whether the database takes this node's writes, and if not, why. */
    public WriteGuard guard() {
        return guard;
    }

    public void probe() {
        guard.probe();
    }

    public boolean isRolledBack() {
        return guard.isRolledBack();
    }

    boolean isGone() {
        return dialect.isGone();
    }

    /** Whether no game had run on the store when it was opened. */
    public boolean isNew() {
        return atOpening.isNew;
    }

    /** When lost commits were last detected, before the store was opened. Zero for never. */
    public long lastRollbackMs() {
        return atOpening.lastRollbackMs;
    }

    /** Random bytes that were made with the store. */
    public byte[] secret() {
        return atOpening.secret.clone();
    }

    int writers() {
        return dialect.writers();
    }

    @Override
    public void close() {
        records.close();
        dialect.close();
    }

    @Override
    public String toString() {
        return dialect.toString();
    }
}
