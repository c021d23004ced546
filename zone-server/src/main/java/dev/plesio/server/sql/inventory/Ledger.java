package dev.plesio.server.sql.inventory;

import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One batch's view of the transactions that the store has judged. The table {@code deals} has a row for each that has
 * committed, and {@code ledger} has one for each of its steps.
 *
 * <p>The table {@code refusals} has the others. After a crash an action can run a second time, when its client has
 * already been told "not enough gold" and the gold has arrived since. It must be refused again.
 */
public final class Ledger {
    /** Far longer than a client keeps resending a command. */
    static final long REFUSALS_KEPT_MS = 3_600_000;

    /** One refusal in this many also deletes the expired ones. */
    private static final int SWEEP_ONE_IN = 64;

    private static final String JUDGED = """
            SELECT wanted, deals.attempt, refusals.attempt, step, shortfall FROM {keys}
            LEFT JOIN deals ON deals.key = wanted LEFT JOIN refusals ON refusals.key = wanted
            WHERE deals.key IS NOT NULL OR refusals.key IS NOT NULL""";

    private static final String ADD_DEAL =
            "INSERT INTO deals (id, key, attempt, reason, time_ms) VALUES (?, ?, ?, ?, ?)";
    private static final String ADD_STEP =
            "INSERT INTO ledger (deal, step, giver, taker, name, count, item) VALUES (?, ?, ?, ?, ?, ?, ?)";
    private static final String ADD_REFUSAL =
            "INSERT INTO refusals (key, attempt, step, shortfall, time_ms) VALUES (?, ?, ?, ?, ?)";

    private record Attempt(String key, long number) {}

    private record Entry(StoreTransaction deal, List<LedgerHistory.Step> lines) {}

    private final SqlSession session;

    /** The attempt that has committed with each key. */
    private final Map<String, Long> committed = new HashMap<>();

    private final Map<Attempt, Result.Refused> refused = new HashMap<>();
    private final List<Entry> unwritten = new ArrayList<>();
    private @Nullable Long sweepMs;

    /** Reads what has become of the transactions with these keys. */
    public Ledger(SqlSession session, Collection<String> keys) throws SQLException {
        this.session = session;
        session.visitKeys(JUDGED, keys, (key, row) -> {
            committed.put(key, SqlSession.longOrNull(row, 2));
            if (row.getString(5) != null) {
                Result.Refused refusal = new Result.Refused(row.getInt(4), Result.Shortfall.valueOf(row.getString(5)));
                refused.put(new Attempt(key, row.getLong(3)), refusal);
            }
        });
    }

    /** Null unless this attempt has been refused, or its key has committed. */
    public @Nullable Result earlierResult(StoreTransaction transaction, List<Result.Held> inventories) {
        Result refusal = refused.get(new Attempt(transaction.key(), transaction.attempt()));
        Long attempt = committed.get(transaction.key());
        if (refusal != null || attempt == null) {
            return refusal;
        }
        return attempt == transaction.attempt()
                ? new Result.Committed(List.copyOf(inventories))
                : new Result.Repeated();
    }

    /**
     * Tries a new transaction on its owners' inventories, and records that it has committed or been refused.
     *
     * @param objection why it is refused whatever the inventories hold, or null
     * @param otherSteps takes the steps that move no valuables, once the rest have succeeded, and has the last word
     */
    public Result apply(
            StoreTransaction deal,
            List<Result.Held> inventories,
            Result.@Nullable Refused objection,
            Function<Result.Committed, Result> otherSteps)
            throws SQLException {
        int newItems = 0;
        for (StoreTransaction.Step step : deal.steps()) {
            newItems += step instanceof StoreTransaction.NewItem ? 1 : 0;
        }
        TransactionTrial trial =
                new TransactionTrial(inventories, newItems == 0 ? List.of() : session.nextIds("item_ids", newItems));
        Result tried = objection != null ? objection : trial.take(deal.steps());
        Result result = tried instanceof Result.Committed moved ? otherSteps.apply(moved) : tried;
        if (result instanceof Result.Refused refusal) {
            refused.put(new Attempt(deal.key(), deal.attempt()), refusal);
            session.defer(
                    ADD_REFUSAL,
                    deal.key(),
                    deal.attempt(),
                    refusal.step(),
                    refusal.shortfall().name(),
                    deal.timeMs());
            if (deal.attempt() % SWEEP_ONE_IN == 0) {
                sweepMs = deal.timeMs();
            }
        } else {
            committed.put(deal.key(), deal.attempt());
            unwritten.add(new Entry(deal, trial.lines()));
        }
        return result;
    }

    /** Writes the new entries, at the end of the batch. */
    public void write() throws SQLException {
        // The batch holds other locks by now, so it skips the sweep if another batch is sweeping.
        if (sweepMs != null && session.tryLockSweep()) {
            session.update("DELETE FROM refusals WHERE time_ms < ?", sweepMs - REFUSALS_KEPT_MS);
        }
        if (unwritten.isEmpty()) {
            return;
        }
        List<Long> newIds = session.nextIds("deal_ids", unwritten.size());
        Iterator<Long> ids = newIds.iterator();
        for (Entry entry : unwritten) {
            Long id = ids.next();
            session.defer(
                    ADD_DEAL, id, entry.deal.key(), entry.deal.attempt(), entry.deal.reason(), entry.deal.timeMs());
            int step = 0;
            for (LedgerHistory.Step line : entry.lines) {
                session.defer(ADD_STEP, id, step++, line.from(), line.to(), line.name(), line.count(), line.item());
            }
        }
        HolderIndex.extendIfDue(session, newIds);
    }
}
