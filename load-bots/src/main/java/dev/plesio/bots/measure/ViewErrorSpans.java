package dev.plesio.bots.measure;

import it.unimi.dsi.fastutil.ints.Int2LongMap;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;

/** Spells during which something is wrong about another bot. Each counts once, when it has lasted too long. */
final class ViewErrorSpans {
    /** An episode that has been counted starts at the end of time, and so is never overdue again. */
    private static final long COUNTED = Long.MAX_VALUE;

    private Int2LongMap atLastAudit = new Int2LongOpenHashMap(0);
    private Int2LongMap atThisAudit = new Int2LongOpenHashMap(0);

    /** Notes that an episode goes on, or began at {@code startNs}. Returns whether it is to be counted now. */
    boolean becomesOverdue(int bot, long startNs, long deadlineNs) {
        long sinceNs = atLastAudit.getOrDefault(bot, startNs);
        boolean overdue = sinceNs <= deadlineNs;
        atThisAudit.put(bot, overdue ? COUNTED : sinceNs);
        return overdue;
    }

    /** Ends the episodes that this audit did not note. */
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
