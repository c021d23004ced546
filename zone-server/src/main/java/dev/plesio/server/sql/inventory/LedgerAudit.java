package dev.plesio.server.sql.inventory;

import java.math.BigInteger;
import java.util.List;
import java.util.SortedMap;

/**
 * What came of replaying the ledger against all that is held.
 *
 * @param stacks by their names
 * @param items by their types
 * @param problems the first hundred, each as a sentence
 */
public record LedgerAudit(
        long transactions,
        SortedMap<String, Totals> stacks,
        SortedMap<String, Totals> items,
        long problemCount,
        List<String> problems) {
    /** Of all holders together, and so not bounded by a long. */
    public record Totals(BigInteger held, BigInteger minted, BigInteger burnt) {}

    public boolean ok() {
        return problemCount == 0;
    }
}
