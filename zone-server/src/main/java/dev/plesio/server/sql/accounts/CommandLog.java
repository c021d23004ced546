package dev.plesio.server.sql.accounts;

import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.sql.Batch;
import dev.plesio.server.sql.Database;
import dev.plesio.server.sql.StoreException;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Records the outcome of each operator's command under its idempotency key, so that a repeated command runs only once.
 * Each call blocks. Thread-safe.
 */
public record CommandLog(Database database) {
    private static final String OUTCOMES = "SELECT key, type, body, time_ms, source, refusal, reply FROM commands ";

    /** The body and the reply are JSON. Without a refusal, the command was accepted. */
    public record Outcome(
            String key,
            String type,
            String body,
            long timeMs,
            String source,
            @Nullable String refusal,
            @Nullable String reply) {}

    /**
     * The outcome that is recorded under a key.
     *
     * @param repeated whether an earlier call had recorded it
     * @param inventories the inventories that this call has changed
     */
    public record Recorded(Outcome outcome, boolean repeated, List<Result.Held> inventories) {}

    public Optional<Outcome> find(String key) throws StoreException {
        return database.quickRead(session -> find(session, key));
    }

    /** Newest first. */
    public List<Outcome> recent(int limit) throws StoreException {
        return database.quickRead(
                session -> session.list(OUTCOMES + "ORDER BY time_ms DESC LIMIT ?", CommandLog::outcome, limit));
    }

    /**
     * Records an outcome and commits its transaction, both or neither, unless the key has an outcome already. If the
     * transaction cannot commit, the outcome becomes a refusal.
     *
     * @param explain says why the transaction has not committed
     */
    public Recorded record(Outcome given, @Nullable StoreTransaction transaction, Function<Result, String> explain)
            throws StoreException {
        String insert = """
                INSERT INTO commands (key, type, body, time_ms, source, refusal, reply) VALUES (?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (key) DO NOTHING""";
        return database.write(session -> {
            // The row serves as the lock: another call that inserts this key waits here until this one has committed.
            int added = session.update(
                    insert, given.key, given.type, given.body, given.timeMs, given.source, given.refusal, given.reply);
            if (added == 0 || transaction == null) {
                return new Recorded(find(session, given.key).orElseThrow(), added == 0, List.of());
            }
            for (Owner owner : transaction.owners()) {
                if (owner.isCharacter() && !new Accounts(session).hasCharacter(owner.id())) {
                    return refuse(session, given.key, "there is no character " + owner.name());
                }
            }
            Result result = Batch.run(session, new Request.Transact(transaction, null));
            return result instanceof Result.Committed committed
                    ? new Recorded(given, false, committed.inventories())
                    : refuse(session, given.key, explain.apply(result));
        });
    }

    private static Recorded refuse(SqlSession session, String key, String reason) throws SQLException {
        session.update("UPDATE commands SET refusal = ?, reply = NULL WHERE key = ?", reason, key);
        return new Recorded(find(session, key).orElseThrow(), false, List.of());
    }

    private static Optional<Outcome> find(SqlSession session, String key) throws SQLException {
        return session.first(OUTCOMES + "WHERE key = ?", CommandLog::outcome, key);
    }

    private static Outcome outcome(ResultSet row) throws SQLException {
        return new Outcome(
                row.getString(1),
                row.getString(2),
                row.getString(3),
                row.getLong(4),
                row.getString(5),
                row.getString(6),
                row.getString(7));
    }
}
