package dev.plesio.bots.measure;

import dev.plesio.bots.measure.Stats.Count;

/** The bytes that one connection received, read at each audit. */
final class Traffic {
    /** Five readings span four audits, which is a second. */
    private static final int READINGS = 5;

    /** A server that spends its budget in whole records stays somewhat short of it. */
    private static final double BINDING_SHARE = 0.8;

    private final long[] timesNs = new long[READINGS];
    private final long[] totals = new long[READINGS];
    private int readings;

    void read(long nowNs, long totalBytes, Stats stats) {
        if (readings > 0) {
            int last = (readings - 1) % READINGS;
            stats.add(Count.DOWN_BYTES, totalBytes - totals[last]);
            stats.add(Count.METERED_MICROS, (nowNs - timesNs[last]) / 1000);
        }
        timesNs[readings % READINGS] = nowNs;
        totals[readings % READINGS] = totalBytes;
        readings++;
    }

    void restart() {
        readings = 0;
    }

    /** Whether nearly a budget's worth arrived in the last second. */
    boolean fills(int budgetBytesPerS) {
        if (readings < 2 || budgetBytesPerS <= 0) {
            return false;
        }
        int last = (readings - 1) % READINGS;
        int first = Math.max(0, readings - READINGS) % READINGS;
        double seconds = (timesNs[last] - timesNs[first]) / 1e9;
        return totals[last] - totals[first] >= BINDING_SHARE * budgetBytesPerS * seconds;
    }
}
