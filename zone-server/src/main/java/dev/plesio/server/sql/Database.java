package dev.plesio.server.sql;

import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.settings.StoreSettings;
import dev.plesio.server.sql.accounts.AccountNames;
import dev.plesio.server.sql.accounts.SearchTerms;
import dev.plesio.server.sql.dialect.Postgres;
import dev.plesio.server.sql.dialect.SqlDialect;
import dev.plesio.server.sql.dialect.Sqlite;
import dev.plesio.server.sql.fencing.CommitCounts;
import dev.plesio.server.sql.fencing.FencingTable;
import dev.plesio.server.sql.fencing.WriteGuard;
import dev.plesio.server.sql.inventory.InventoryCache;
import java.io.IOException;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Blocking access to the store: each call returns once its transaction is on disk. Thread-safe. */
public final class Database implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Database.class);
    private static final int SECRET_BYTES = 32;

    private final SqlDialect dialect;
    private final byte[] secret;
    private final InventoryCache inventories = new InventoryCache();
    private final AtomicBoolean unavailable = new AtomicBoolean();
    private final long rollbacks;
    private final long lastRollbackMs;
    private final boolean isNew;
    private volatile @Nullable WriteGuard guard;

    private Database(SqlDialect dialect, Random random) throws SQLException {
        this.dialect = dialect;
        byte[] proposed = new byte[SECRET_BYTES];
        random.nextBytes(proposed);
        secret = dialect.write(session -> {
            session.update("INSERT INTO store (id, secret) VALUES (1, ?) ON CONFLICT DO NOTHING", (Object) proposed);
            return session.list("SELECT secret FROM store", row -> row.getBytes(1))
                    .get(0);
        });
        rollbacks = dialect.quickRead(CommitCounts::rollbacks);
        lastRollbackMs = dialect.quickRead(CommitCounts::lastRollbackMs);
        isNew = dialect.quickRead(StoredGame::isNew);
    }

    /** Makes the store if there is none, and migrates one from an older version. */
    public static Database open(StoreSettings settings) throws StoreException {
        return open(settings, session -> true);
    }

    /** As {@link #open(StoreSettings)}, but refuses the store of another game, and leaves it untouched. */
    static Database open(StoreSettings settings, StoredGame game) throws StoreException {
        return open(settings, session -> {
            game.check(session, settings);
            return true;
        });
    }

    private static Database open(StoreSettings settings, SqlDialect.Reading<?, StoreException> check)
            throws StoreException {
        SqlDialect dialect = dialect(settings);
        try {
            dialect.migrate(check);
            fillIn(dialect, AccountNames::fillInSome);
            fillIn(dialect, SearchTerms::fillInSome);
            return new Database(dialect, new SecureRandom());
        } catch (SQLException | IOException e) {
            dialect.close();
            throw StoreException.cannot("open", settings, e);
        } catch (StoreException e) {
            dialect.close();
            throw e;
        }
    }

    /** Repeats a step of an upgrade until it finds no more rows. Each is a transaction, so it is safe to interrupt. */
    private static void fillIn(SqlDialect dialect, SqlDialect.Work<Integer> step) throws SQLException {
        int filled;
        do {
            filled = dialect.write(step);
        } while (filled > 0);
    }

    /**
     * An empty store in memory. It is deterministic: the same requests get the same results, and the secret is fixed.
     */
    public static Database inMemory() {
        try {
            return new Database(Sqlite.inMemory(), new Random(0));
        } catch (SQLException e) {
            throw new IllegalStateException("SQLite does not start", e);
        }
    }

    /** From now on, writes succeed only while the {@link FencingTable} lists this node. */
    public void writeAs(long uid) {
        guard = new WriteGuard(dialect, new CommitCounts(uid, rollbacks));
    }

    public Result execute(Request request) {
        return execute(List.of(request)).get(0);
    }

    /**
     * Runs the requests in order, with one commit for all. A request with a value that the database rejects fails
     * alone.
     */
    public List<Result> execute(List<Request> requests) {
        try {
            InventoryCache.Lookup cached = inventories.asOfNow();
            Batch.Outcome outcome = guarded(session -> Batch.run(session, requests, cached));
            inventories.putAll(outcome.written());
            return outcome.results();
        } catch (SQLException | RuntimeException e) {
            if (e instanceof SQLException failure && !dialect.isCausedByValues(failure)) {
                noteFailure(failure);
            } else if (requests.size() > 1) {
                return requests.stream().map(this::execute).toList();
            } else {
                LOG.error(
                        "The store cannot take a request: {}",
                        requests.get(0).getClass().getSimpleName(),
                        e);
            }
            return Collections.nCopies(requests.size(), new Result.Unavailable());
        }
    }

    /** A short read, which shares the writers' connections. */
    public <T> T quickRead(SqlDialect.Work<T> work) throws StoreException {
        try {
            return dialect.quickRead(work);
        } catch (SQLException e) {
            throw StoreException.cannot("reach", dialect, e);
        }
    }

    /** Runs one transaction, which is fenced like any other. */
    public <T> T write(SqlDialect.Work<T> work) throws StoreException {
        try {
            return guarded(work);
        } catch (SQLException e) {
            throw StoreException.cannot("write to", dialect, e);
        }
    }

    /**
     * Checks whether the database has become unavailable, has recovered or has lost commits, without waiting for a
     * request to show it.
     */
    public void probe() {
        WriteGuard node = guard;
        try {
            if (node != null && unavailable.get()) {
                // A store that can be read may still be full, locked or read-only.
                guarded(session -> true);
            } else if (node != null) {
                node.check();
            }
        } catch (SQLException e) {
            noteFailure(e);
        }
    }

    /** A write in progress finds out the same, and a probe would only wait for its connection. */
    void probeIfIdle() {
        if (commitCounts().filter(CommitCounts::isWriting).isEmpty()) {
            probe();
        }
    }

    /** Whether the last attempt to use it went well. */
    public boolean isAvailable() {
        return !unavailable.get() && !isRolledBack() && !isFenced();
    }

    public boolean isRolledBack() {
        WriteGuard node = guard;
        return node != null && node.isRolledBack();
    }

    public boolean isFenced() {
        WriteGuard node = guard;
        return node != null && node.isFenced();
    }

    public boolean isGone() {
        return dialect.isGone();
    }

    /** Whether no game had run on the store when it was opened. */
    public boolean isNew() {
        return isNew;
    }

    /** When lost commits were last detected, before the store was opened. Zero for never. */
    public long lastRollbackMs() {
        return lastRollbackMs;
    }

    public Optional<CommitCounts> commitCounts() {
        return Optional.ofNullable(guard).map(node -> node.counts);
    }

    /** Deletes this node's {@link CommitCounts}. If that fails, the rows do no harm. */
    public void endWriting() {
        WriteGuard node = guard;
        if (node != null && !unavailable.get()) {
            try {
                dialect.write(node.counts::end);
            } catch (SQLException e) {
                LOG.debug("This node's commit counts stay in the store", e);
            }
        }
    }

    /** Random bytes that were made with the store. */
    public byte[] secret() {
        return secret.clone();
    }

    int writers() {
        return dialect.writers();
    }

    @Override
    public void close() {
        dialect.close();
    }

    @Override
    public String toString() {
        return dialect.toString();
    }

    private <T> T guarded(SqlDialect.Work<T> work) throws SQLException {
        WriteGuard node = guard;
        T result = node == null ? dialect.write(work) : node.write(work);
        if (unavailable.compareAndSet(true, false)) {
            LOG.warn("The store ({}) is available again", dialect);
        }
        return result;
    }

    private void noteFailure(SQLException failure) {
        if (!(failure instanceof WriteGuard.Fenced) && unavailable.compareAndSet(false, true)) {
            LOG.warn("The store ({}) is unavailable: {}", dialect, StoreException.driverMessage(failure));
        }
    }

    public static SqlDialect dialect(StoreSettings settings) throws StoreException {
        try {
            return settings.url().isEmpty() ? Sqlite.in(settings.data()) : new Postgres(settings, false);
        } catch (SQLException e) {
            throw StoreException.cannot("open", settings, e);
        }
    }
}
