package dev.plesio.server.sql.inventory;

import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.List;

/**
 * Finds the transactions that a holder took part in. PostgreSQL, and SQLite in format 1, have indexes on the ledger for
 * that. In SQLite they were half of a transaction's cost, since a commit writes each page that it has touched. So there
 * the table {@code holder_deals} is extended in bulk, and a query scans the ledger's few later rows.
 */
final class HolderIndex {
    /** The table is extended whenever the ids pass a multiple of this. */
    static final int STEP = 2_048;

    private static final String TABLE = "holder_deals";
    private static final String NOT_INDEXED = "deal > (SELECT last FROM counters WHERE name = 'indexed_deals')";

    private HolderIndex() {}

    /** Call after adding the transactions with these ids, in ascending order, to the ledger. */
    static void extendIfDue(SqlSession session, List<Long> added) throws SQLException {
        long last = added.get(added.size() - 1);
        if ((added.get(0) - 1) / STEP != last / STEP && session.hasTable(TABLE)) {
            session.flush();
            // OR IGNORE skips the null giver of a mint, and the null taker of a burn.
            session.update("INSERT OR IGNORE INTO holder_deals SELECT giver, deal FROM ledger WHERE " + NOT_INDEXED
                    + " UNION SELECT taker, deal FROM ledger WHERE " + NOT_INDEXED);
            session.update("UPDATE counters SET last = ? WHERE name = 'indexed_deals'", last);
        }
    }

    /** The parts of a query that together find a holder's transactions. Each takes the holder as its one value. */
    static List<String> sources(SqlSession session) throws SQLException {
        return session.hasTable(TABLE)
                ? List.of("holder_deals WHERE holder = ?", "ledger WHERE ? IN (giver, taker) AND " + NOT_INDEXED)
                : List.of("ledger WHERE giver = ?", "ledger WHERE taker = ?");
    }
}
