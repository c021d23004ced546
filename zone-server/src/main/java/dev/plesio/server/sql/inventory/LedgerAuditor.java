package dev.plesio.server.sql.inventory;

import dev.plesio.server.sql.dialect.SqlSession;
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

    private final SortedMap<String, Sums> stacks = new TreeMap<>();
    private final SortedMap<String, Sums> items = new TreeMap<>();
    private final List<String> problems = new ArrayList<>();
    private long problemCount;
    private @Nullable Balance balance;
    private @Nullable ItemHistory itemHistory;

    private static final class Sums {
        BigInteger held = BigInteger.ZERO;
        BigInteger minted = BigInteger.ZERO;
        BigInteger burnt = BigInteger.ZERO;
    }

    /** One holder's count of one stack. */
    private static final class Balance {
        final String name;
        final String holder;
        BigInteger explained = BigInteger.ZERO;
        BigInteger held = BigInteger.ZERO;
        boolean overdrawn;

        Balance(String name, String holder) {
            this.name = name;
            this.holder = holder;
        }
    }

    /** One item's path from holder to holder. */
    private static final class ItemHistory {
        final long id;
        final String type;
        boolean begun;

        @Nullable
        String explained;

        @Nullable
        String holder;

        ItemHistory(long id, String type) {
            this.id = id;
            this.type = type;
        }
    }

    private LedgerAuditor() {}

    public static LedgerAudit run(SqlSession session) throws SQLException {
        LedgerAuditor auditor = new LedgerAuditor();
        session.visit(BALANCES, auditor::replayStack);
        auditor.closeBalance();
        session.visit(ITEMS, auditor::replayItem);
        auditor.closeItem();
        session.visit(
                UNEXPLAINED_STEPS,
                row -> auditor.report("transaction " + row.getLong(1) + " has steps, but no key or reason"));
        session.visit(
                HIDDEN_HOLDERS,
                row -> auditor.report(row.getString(1) + " has no row in purses, so the game sees an empty inventory"));
        return new LedgerAudit(
                session.number("SELECT count(*) FROM deals"),
                totals(auditor.stacks),
                totals(auditor.items),
                auditor.problemCount,
                List.copyOf(auditor.problems));
    }

    private void replayStack(ResultSet row) throws SQLException {
        String name = row.getString(1);
        String holder = row.getString(2);
        long transaction = row.getLong(3);
        BigInteger change = BigInteger.valueOf(row.getLong(5));
        Sums sums = stacks.computeIfAbsent(name, key -> new Sums());
        if (holder == null) {
            if (change.signum() < 0) {
                sums.minted = sums.minted.subtract(change);
            } else {
                sums.burnt = sums.burnt.add(change);
            }
            return;
        }
        if (balance == null || !balance.name.equals(name) || !balance.holder.equals(holder)) {
            closeBalance();
            balance = new Balance(name, holder);
        }
        if (transaction == NOW) {
            balance.held = change;
            sums.held = sums.held.add(change);
            return;
        }
        balance.explained = balance.explained.add(change);
        if (balance.explained.signum() < 0 && !balance.overdrawn) {
            balance.overdrawn = true;
            report("transaction " + transaction + " took more " + name + " from " + holder + " than it held");
        }
    }

    private void closeBalance() {
        if (balance != null && !balance.held.equals(balance.explained)) {
            report(balance.holder + " holds " + balance.held + " " + balance.name + ", but the ledger explains "
                    + balance.explained);
        }
    }

    private void replayItem(ResultSet row) throws SQLException {
        long id = row.getLong(1);
        long transaction = row.getLong(2);
        String type = row.getString(4);
        String giver = row.getString(5);
        String taker = row.getString(6);
        if (itemHistory == null || itemHistory.id != id) {
            closeItem();
            itemHistory = new ItemHistory(id, type);
        }
        if (!itemHistory.type.equals(type)) {
            report("item " + id + " changed its type from " + itemHistory.type + " to " + type);
        }
        Sums sums = items.computeIfAbsent(type, key -> new Sums());
        if (transaction == NOW) {
            itemHistory.holder = taker;
            sums.held = sums.held.add(BigInteger.ONE);
            return;
        }
        if (giver == null) {
            sums.minted = sums.minted.add(BigInteger.ONE);
            if (itemHistory.begun) {
                report("transaction " + transaction + " minted item " + id + " again");
            }
        } else if (!giver.equals(itemHistory.explained)) {
            report("transaction " + transaction + " took item " + id + " from " + giver + ", which did not hold it");
        }
        if (taker == null) {
            sums.burnt = sums.burnt.add(BigInteger.ONE);
        }
        itemHistory.begun = true;
        itemHistory.explained = taker;
    }

    private void closeItem() {
        if (itemHistory != null && !Objects.equals(itemHistory.holder, itemHistory.explained)) {
            report("item " + itemHistory.id + " is held by " + Objects.requireNonNullElse(itemHistory.holder, "nobody")
                    + ", but the ledger gives it to " + Objects.requireNonNullElse(itemHistory.explained, "nobody"));
        }
    }

    private void report(String problem) {
        if (problemCount++ < MAX_PROBLEMS) {
            problems.add(problem);
        }
    }

    private static SortedMap<String, LedgerAudit.Totals> totals(SortedMap<String, Sums> all) {
        SortedMap<String, LedgerAudit.Totals> totals = new TreeMap<>();
        all.forEach((name, sums) -> totals.put(name, new LedgerAudit.Totals(sums.held, sums.minted, sums.burnt)));
        return totals;
    }
}
