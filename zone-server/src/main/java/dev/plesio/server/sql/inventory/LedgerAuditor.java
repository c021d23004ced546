package dev.plesio.server.sql.inventory;

import static java.math.BigInteger.ZERO;

import dev.plesio.server.sql.dialect.SqlSession;
import dev.plesio.server.sql.inventory.LedgerAudit.Totals;
import dev.plesio.server.sql.records.RecordAuditor;
import java.math.BigInteger;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Replays the ledger, to check that it explains every inventory. The database sorts the rows, so only one balance or
 * item is in memory at a time. Its current state is sorted last, as if it were the latest transaction.
 */
public final class LedgerAuditor {
    private static final int MAX_PROBLEMS = 100;
    private static final long NOW = Long.MAX_VALUE;

    private static final String BALANCES = """
            SELECT name, giver, deal, step, -count FROM ledger WHERE item IS NULL
            UNION ALL SELECT name, taker, deal, step, count FROM ledger WHERE item IS NULL
            UNION ALL SELECT name, owner, 9223372036854775807, 0, count FROM stacks
            ORDER BY 1, 2, 3, 4, 5""";

    private static final String ITEMS = """
            SELECT item, deal, step, name, giver, taker FROM ledger WHERE item IS NOT NULL
            UNION ALL SELECT id, 9223372036854775807, 0, type, NULL, owner FROM items
            ORDER BY 1, 2, 3""";

    private static final String UNEXPLAINED_STEPS = """
            SELECT DISTINCT deal FROM ledger WHERE NOT EXISTS (SELECT 1 FROM deals WHERE id = deal) ORDER BY 1""";

    private static final String HIDDEN_HOLDERS = """
            SELECT owner FROM stacks UNION SELECT owner FROM items EXCEPT SELECT owner FROM purses ORDER BY 1""";

    private static final String MISSING_NPCS = """
            SELECT owner FROM stacks WHERE owner LIKE 'npc:%' UNION SELECT owner FROM items WHERE owner LIKE 'npc:%'
            EXCEPT SELECT owner FROM npcs WHERE expiry_ms IS NULL ORDER BY 1""";

    private final SortedMap<String, Totals> stacks = new TreeMap<>();
    private final SortedMap<String, Totals> items = new TreeMap<>();
    private final List<String> problems = new ArrayList<>();
    private long problemCount;
    private @Nullable ItemStep lastStep;

    /** The stack that is being replayed, and its count by the ledger so far. */
    private @Nullable Holding holding;

    private BigInteger balance = ZERO;
    private boolean overdrawn;

    private record Holding(String name, String holder) {}

    /** Where an item is, by the ledger or {@link #NOW}. */
    private record ItemStep(
            long item,
            long transaction,
            String type,
            @Nullable String holder) {}

    private LedgerAuditor() {}

    public static LedgerAudit run(SqlSession session) throws SQLException {
        return new LedgerAuditor().audit(session);
    }

    private LedgerAudit audit(SqlSession session) throws SQLException {
        session.visit(BALANCES, row -> replayStack(row.getString(1), row.getString(2), row.getLong(3), row.getLong(5)));
        closeBalance(ZERO);
        session.visit(ITEMS, this::replayItem);
        closeItem();
        session.visit(
                UNEXPLAINED_STEPS, row -> report("transaction " + row.getLong(1) + " has steps, but no key or reason"));
        session.visit(
                HIDDEN_HOLDERS,
                row -> report(row.getString(1) + " has no row in purses, so the game sees an empty inventory"));
        if (session.hasTable("npcs")) {
            session.visit(MISSING_NPCS, row -> report(row.getString(1) + " holds valuables, but is not in the world"));
        }
        long records = RecordAuditor.run(session, this::report);
        return new LedgerAudit(
                session.number("SELECT count(*) FROM deals"), records, stacks, items, problemCount, problems);
    }

    private void replayStack(String name, @Nullable String holder, long transaction, long count) {
        BigInteger change = BigInteger.valueOf(count);
        if (holder == null) {
            stacks.merge(name, new Totals(ZERO, change.negate().max(ZERO), change.max(ZERO)), Totals::plus);
            return;
        }
        if (!new Holding(name, holder).equals(holding)) {
            closeBalance(ZERO);
            holding = new Holding(name, holder);
        }
        if (transaction == NOW) {
            closeBalance(change);
            return;
        }
        balance = balance.add(change);
        if (balance.signum() < 0 && !overdrawn) {
            overdrawn = true;
            report("transaction " + transaction + " took more " + name + " from " + holder + " than it held");
        }
    }

    private void closeBalance(BigInteger held) {
        if (holding != null) {
            stacks.merge(holding.name, new Totals(held, ZERO, ZERO), Totals::plus);
            if (!held.equals(balance)) {
                report(holding.holder + " holds " + held + " " + holding.name + ", but the ledger explains " + balance);
            }
        }
        holding = null;
        balance = ZERO;
        overdrawn = false;
    }

    private void replayItem(ResultSet row) throws SQLException {
        ItemStep step = new ItemStep(row.getLong(1), row.getLong(2), row.getString(4), row.getString(6));
        String giver = row.getString(5);
        ItemStep before = lastStep != null && lastStep.item == step.item ? lastStep : null;
        if (before == null) {
            closeItem();
        } else if (!before.type.equals(step.type)) {
            report("item " + step.item + " changed its type from " + before.type + " to " + step.type);
        }
        String explained = before == null ? null : before.holder;
        boolean held = step.transaction == NOW;
        if (held) {
            compareHolders(step.item, step.holder, explained);
        } else if (giver == null && before != null) {
            report("transaction " + step.transaction + " minted item " + step.item + " again");
        } else if (giver != null && !giver.equals(explained)) {
            report("transaction " + step.transaction + " took item " + step.item + " from " + giver
                    + ", which did not hold it");
        }
        items.merge(
                step.type,
                new Totals(oneIf(held), oneIf(!held && giver == null), oneIf(step.holder == null)),
                Totals::plus);
        lastStep = step;
    }

    /** An item whose last step is in the ledger is in no inventory. */
    private void closeItem() {
        if (lastStep != null && lastStep.transaction != NOW) {
            compareHolders(lastStep.item, null, lastStep.holder);
        }
    }

    private void compareHolders(long item, @Nullable String holder, @Nullable String explained) {
        if (!Objects.equals(holder, explained)) {
            report("item " + item + " is held by " + Objects.toString(holder, "nobody")
                    + ", but the ledger gives it to " + Objects.toString(explained, "nobody"));
        }
    }

    private void report(String problem) {
        if (problemCount++ < MAX_PROBLEMS) {
            problems.add(problem);
        }
    }

    private static BigInteger oneIf(boolean counts) {
        return counts ? BigInteger.ONE : ZERO;
    }
}
