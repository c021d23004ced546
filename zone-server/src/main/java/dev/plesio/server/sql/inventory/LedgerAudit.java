package dev.plesio.server.sql.inventory;

import java.math.BigInteger;
import java.util.List;
import java.util.SortedMap;

/**
 * The result of replaying the ledger and comparing it with the inventories.
 *
 * @param stacks the totals, by stack name
 * @param items the totals, by item type
 * @param problems the first hundred, each as a sentence
 */
public record LedgerAudit(
        long transactions,
        long records,
        SortedMap<String, Totals> stacks,
        SortedMap<String, Totals> items,
        long problemCount,
        List<String> problems) {
    /** Sums over all holders, which may not fit in a long. */
    public record Totals(BigInteger held, BigInteger minted, BigInteger burnt) {
        Totals plus(Totals more) {
            return new Totals(held.add(more.held), minted.add(more.minted), burnt.add(more.burnt));
        }
    }

    public boolean ok() {
        return problemCount == 0;
    }
}
