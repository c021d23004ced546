package dev.plesio.server.sql.inventory;

import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the transactions that the store has refused. After a crash an action can run a second time, when its client
 * has already been told "not enough gold" and the gold has arrived since. It must be refused again.
 */
public final class RefusalTable {
    /** Far longer than a client keeps resending a command. */
    static final long KEPT_MS = 3_600_000;

    /** One refusal in this many also deletes the expired ones. */
    private static final int SWEEP_ONE_IN = 64;

    private record Attempt(String key, long number) {}

    private final SqlSession session;
    private final Map<Attempt, Result.Refused> refused = new HashMap<>();
    private final List<StoreTransaction> added = new ArrayList<>();

    public RefusalTable(SqlSession session, Collection<String> keys) throws SQLException {
        this.session = session;
        session.visitAny(
                "key, attempt, step, shortfall",
                "refusals",
                "key",
                keys,
                row -> refused.put(
                        new Attempt(row.getString(1), row.getLong(2)),
                        new Result.Refused(row.getInt(3), Result.Shortfall.valueOf(row.getString(4)))));
    }

    /** The answer that this attempt has had, if it was refused. */
    public Result.@Nullable Refused of(StoreTransaction transaction) {
        return refused.get(new Attempt(transaction.key(), transaction.attempt()));
    }

    public void add(StoreTransaction transaction, Result.Refused refusal) throws SQLException {
        refused.put(new Attempt(transaction.key(), transaction.attempt()), refusal);
        added.add(transaction);
        session.defer(
                "INSERT INTO refusals (key, attempt, step, shortfall, time_ms) VALUES (?, ?, ?, ?, ?)",
                transaction.key(),
                transaction.attempt(),
                refusal.step(),
                refusal.shortfall().name(),
                transaction.timeMs());
    }

    /** Ends the batch. It holds other locks by now, so it skips the sweep if another batch is sweeping. */
    public void write() throws SQLException {
        for (StoreTransaction transaction : added) {
            if (transaction.attempt() % SWEEP_ONE_IN == 0) {
                if (session.tryLockSweep()) {
                    session.update("DELETE FROM refusals WHERE time_ms < ?", transaction.timeMs() - KEPT_MS);
                }
                return;
            }
        }
    }
}
