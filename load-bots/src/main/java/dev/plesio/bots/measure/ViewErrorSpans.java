package dev.plesio.bots.measure;

import it.unimi.dsi.fastutil.ints.Int2LongMap;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;

/** The spans of time during which a view is wrong about another bot. Each counts once, when it has lasted too long. */
final class ViewErrorSpans {
    /** The start time of a span that has been counted, so that it never becomes overdue again. */
    private static final long COUNTED = Long.MAX_VALUE;

    private Int2LongMap atLastAudit = new Int2LongOpenHashMap(0);
    private Int2LongMap atThisAudit = new Int2LongOpenHashMap(0);

    /** Records that a span continues, or began at {@code startNs}. Returns whether it must be counted now. */
    boolean becomesOverdue(int bot, long startNs, long deadlineNs) {
        long sinceNs = atLastAudit.getOrDefault(bot, startNs);
        boolean overdue = sinceNs <= deadlineNs;
        atThisAudit.put(bot, overdue ? COUNTED : sinceNs);
        return overdue;
    }

    /** Ends the spans that this audit did not record. */
    void endAudit() {
        Int2LongMap spare = atLastAudit;
        spare.clear();
        atLastAudit = atThisAudit;
        atThisAudit = spare;
    }

    void endAll() {
        atLastAudit.clear();
    }

    void end(int bot) {
        atLastAudit.remove(bot);
    }
}
