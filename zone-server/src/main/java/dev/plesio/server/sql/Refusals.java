package dev.plesio.server.sql;

import dev.plesio.server.store.Deal;
import dev.plesio.server.store.Result;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The deals that the store has refused. A crash can have an action carried out a second time, when its client has
 * already heard "not enough gold" and the gold has come since. That answer must stay true.
 */
final class Refusals {

    /** Far longer than a client goes on sending a command again. */
    static final long KEPT_MS = 3_600_000;

    /** One refusal in so many clears the old ones away. */
    private static final int SWEEP_ONE_IN = 64;

    private record Attempt(String key, long number) {}

    private final Session session;
    private final Map<Attempt, Result.Refused> refused = new HashMap<>();
    private final List<Deal> added = new ArrayList<>();

    Refusals(Session session, Collection<String> keys) throws SQLException {
        this.session = session;
        session.visitAny(
                "SELECT key, attempt, step, shortfall FROM refusals WHERE key",
                keys,
                row -> refused.put(
                        new Attempt(row.getString(1), row.getLong(2)),
                        new Result.Refused(row.getInt(3), Result.Shortfall.valueOf(row.getString(4)))));
    }

    /** The answer that this attempt has had, if it was refused. */
    Result.@Nullable Refused of(Deal deal) {
        return refused.get(new Attempt(deal.key(), deal.attempt()));
    }

    void add(Deal deal, Result.Refused refusal) throws SQLException {
        refused.put(new Attempt(deal.key(), deal.attempt()), refusal);
        added.add(deal);
        session.defer(
                "INSERT INTO refusals (key, attempt, step, shortfall, time_ms) VALUES (?, ?, ?, ?, ?)",
                deal.key(),
                deal.attempt(),
                refusal.step(),
                refusal.shortfall().name(),
                deal.timeMs());
    }

    /** Ends the batch. It holds other locks by now, so it skips the sweep rather than wait for another that sweeps. */
    void write() throws SQLException {
        for (Deal deal : added) {
            if (deal.attempt() % SWEEP_ONE_IN == 0) {
                if (session.tryLockSweep()) {
                    session.update("DELETE FROM refusals WHERE time_ms < ?", deal.timeMs() - KEPT_MS);
                }
                return;
            }
        }
    }
}
