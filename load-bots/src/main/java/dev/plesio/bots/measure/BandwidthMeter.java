package dev.plesio.bots.measure;

import dev.plesio.bots.measure.Stats.Count;

/** One connection's download rate, from byte counts that are read at each audit. */
final class BandwidthMeter {
    /** Five readings span four audits, which is a second. */
    private static final int READINGS = 5;

    /** A server sends only whole records, so it stays somewhat under its budget even when that is the limit. */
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

    /** Whether the last second's traffic nearly filled the view's bandwidth budget. */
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
