package dev.plesio.server.sql;

import dev.plesio.server.settings.StoreSettings;
import dev.plesio.server.store.Request;
import dev.plesio.server.store.Result;
import java.io.IOException;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import org.flywaydb.core.api.FlywayException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The store, for those who can wait: each call returns once its transaction is on disk. Any thread may call it. */
public final class Database implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Database.class);
    private static final int SECRET_BYTES = 32;

    private final Engine engine;
    private final byte[] secret;
    private final AtomicBoolean away = new AtomicBoolean();
    private final long rollbacks;
    private final long lastRollbackMs;
    private final boolean isNew;
    private volatile @Nullable WriteGuard guard;

    private Database(Engine engine, Random random) throws SQLException {
        this.engine = engine;
        byte[] proposed = new byte[SECRET_BYTES];
        random.nextBytes(proposed);
        secret = engine.write(session -> {
            session.update("INSERT INTO store (id, secret) VALUES (1, ?) ON CONFLICT DO NOTHING", (Object) proposed);
            return session.list("SELECT secret FROM store", row -> row.getBytes(1))
                    .get(0);
        });
        rollbacks = engine.glance(CommitCounts::rollbacks);
        lastRollbackMs = engine.glance(CommitCounts::lastRollbackMs);
        isNew = engine.glance(StoredGame::isNew);
    }

    /** Makes the store if there is none, and migrates one from an older version. */
    public static Database open(StoreSettings settings) throws StoreException {
        return open(settings, session -> true);
    }

    /** The same, but refuses the store of another game, and leaves that untouched. */
    static Database open(StoreSettings settings, StoredGame game) throws StoreException {
        return open(settings, session -> {
            game.check(session, settings);
            return true;
        });
    }

    private static Database open(StoreSettings settings, Engine.Reading<?, StoreException> check)
            throws StoreException {
        Engine engine = engine(settings);
        try {
            engine.migrate(check);
            AccountNames.fillIn(engine);
            SearchTerms.fillIn(engine);
            return new Database(engine, new SecureRandom());
        } catch (SQLException | IOException | FlywayException e) {
            engine.close();
            throw failure("open", settings, e);
        } catch (StoreException e) {
            engine.close();
            throw e;
        }
    }

    /** An empty store that lasts until it is closed. The same requests get the same results, and the secret is fixed. */
    public static Database inMemory() {
        try {
            return new Database(Sqlite.inMemory(), new Random(0));
        } catch (SQLException | IOException e) {
            throw new IllegalStateException("SQLite does not start", e);
        }
    }

    /** From now on, nothing is carried out unless the {@link Roster} lists this node. */
    void writeAs(long uid) {
        guard = new WriteGuard(engine, new CommitCounts(uid, rollbacks));
    }

    public Result execute(Request request) {
        return execute(List.of(request)).get(0);
    }

    /** Carries them out in order, with one commit for all. One that the database cannot take fails alone. */
    List<Result> execute(List<Request> requests) {
        try {
            return guarded(session -> Batch.run(session, requests));
        } catch (SQLException | RuntimeException e) {
            if (e instanceof SQLException failure && !engine.blamesValues(failure)) {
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
    <T> T glance(Engine.Work<T> work) throws StoreException {
        try {
            return engine.glance(work);
        } catch (SQLException e) {
            throw failure("reach", engine, e);
        }
    }

    /** A transaction of its own, which the roster fences as it does any other. */
    <T> T write(Engine.Work<T> work) throws StoreException {
        try {
            return guarded(work);
        } catch (SQLException e) {
            throw failure("write to", engine, e);
        }
    }

    /** Finds out whether the store has gone away, come back or gone back, without waiting for a request to show it. */
    void probe() {
        WriteGuard node = guard;
        try {
            if (node != null && away.get()) {
                // A store that can be read may still be full, locked or read-only.
                guarded(session -> true);
            } else if (node != null) {
                node.check();
            }
        } catch (SQLException e) {
            noteFailure(e);
        }
    }

    /** Whether the last attempt to use it went well. */
    boolean isAvailable() {
        return !away.get() && !isRolledBack() && !isStruckOut();
    }

    boolean isRolledBack() {
        WriteGuard node = guard;
        return node != null && node.isRolledBack();
    }

    boolean isStruckOut() {
        WriteGuard node = guard;
        return node != null && node.isStruckOut();
    }

    boolean isGone() {
        return engine.isGone();
    }

    /** Whether no game had run on it when it was opened. */
    boolean isNew() {
        return isNew;
    }

    /** As of its opening, and zero for none. */
    long lastRollbackMs() {
        return lastRollbackMs;
    }

    Optional<CommitCounts> commitCounts() {
        return Optional.ofNullable(guard).map(node -> node.counts);
    }

    /** Deletes this node's {@link CommitCounts}. Rows that stay do no harm. */
    void endWriting() {
        WriteGuard node = guard;
        if (node != null && !away.get()) {
            try {
                engine.write(node.counts::end);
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
        return engine.writers();
    }

    @Override
    public void close() {
        engine.close();
    }

    @Override
    public String toString() {
        return engine.toString();
    }

    private <T> T guarded(Engine.Work<T> work) throws SQLException {
        WriteGuard node = guard;
        T result = node == null ? engine.write(work) : node.write(work);
        if (away.compareAndSet(true, false)) {
            LOG.warn("The store ({}) is back", engine);
        }
        return result;
    }

    private void noteFailure(SQLException failure) {
        if (!(failure instanceof WriteGuard.Fenced) && away.compareAndSet(false, true)) {
            LOG.warn("The store ({}) is away: {}", engine, cause(failure));
        }
    }

    static Engine engine(StoreSettings settings) throws StoreException {
        try {
            return settings.url().isEmpty() ? Sqlite.in(settings.data()) : new Postgres(settings, false);
        } catch (SQLException e) {
            throw failure("open", settings, e);
        }
    }

    static StoreException failure(String verb, Object store, Exception e) {
        return new StoreException("cannot " + verb + " the store (" + store + "): " + cause(e), e);
    }

    /** The driver's own words, without what the pool or Flyway have wrapped them in. */
    private static String cause(Exception failure) {
        Throwable telling = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SQLException) {
                telling = cause;
            }
        }
        String message = telling instanceof IOException ? null : telling.getMessage();
        String text = Objects.requireNonNullElse(message, telling.toString());
        // An unknown host, say, is named only there.
        return text.lines().findFirst().orElse(text)
                + (telling.getCause() instanceof IOException io ? " (" + io + ")" : "");
    }
}
