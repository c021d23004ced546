package dev.plesio.server.sql.inventory;

import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One batch's view of the ledger: which transaction keys have committed before, and the entries to add. The table
 * {@code deals} has a row for each transaction, and {@code ledger} has one for each step.
 */
public final class Ledger {
    private final SqlSession session;
    private final Map<String, Long> attempts = new HashMap<>();
    private final List<Entry> unwritten = new ArrayList<>();

    private record Entry(StoreTransaction transaction, List<LedgerHistory.Step> lines) {}

    public Ledger(SqlSession session, Collection<String> keys) throws SQLException {
        this.session = session;
        session.visitAny("key, attempt", "deals", "key", keys, row -> attempts.put(row.getString(1), row.getLong(2)));
    }

    /** The attempt that committed with this key, if one has. */
    public @Nullable Long attempt(String key) {
        return attempts.get(key);
    }

    public void add(StoreTransaction transaction, List<LedgerHistory.Step> lines) {
        attempts.put(transaction.key(), transaction.attempt());
        unwritten.add(new Entry(transaction, lines));
    }

    /** Writes the new entries, at the end of the batch. */
    public void write() throws SQLException {
        if (unwritten.isEmpty()) {
            return;
        }
        List<Long> newIds = session.nextIds("deal_ids", unwritten.size());
        Iterator<Long> ids = newIds.iterator();
        for (Entry entry : unwritten) {
            long id = ids.next();
            StoreTransaction transaction = entry.transaction;
            session.defer(
                    "INSERT INTO deals (id, key, attempt, reason, time_ms) VALUES (?, ?, ?, ?, ?)",
                    id,
                    transaction.key(),
                    transaction.attempt(),
                    transaction.reason(),
                    transaction.timeMs());
            for (int step = 0; step < entry.lines.size(); step++) {
                LedgerHistory.Step line = entry.lines.get(step);
                session.defer(
                        "INSERT INTO ledger (deal, step, giver, taker, name, count, item) VALUES (?, ?, ?, ?, ?, ?, ?)",
                        id,
                        step,
                        line.from(),
                        line.to(),
                        line.name(),
                        line.count(),
                        line.item());
            }
        }
        HolderIndex.extendIfDue(session, newIds);
    }
}
