package dev.plesio.server.cluster.actors;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The share of one core that a zone uses, averaged over some seconds. It counts the thread's CPU time, which takes about
 * half a microsecond to read. Time on the clock would charge a zone for the collector's pauses and for other processes.
 * The zone's thread adds to it, one other thread samples it, and any may read it.
 */
final class LoadMeter {
    /** The average follows a change with about this delay. */
    static final long SMOOTHING_MS = 6_000;

    /** A zone's first seconds are shown, but not kept in the average: its code may be running for the first time. */
    private static final long WARM_UP_MS = 3_000;

    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final boolean HAS_CPU_CLOCK =
            THREADS.isCurrentThreadCpuTimeSupported() && THREADS.isThreadCpuTimeEnabled();

    private final AtomicLong busyNs = new AtomicLong();
    private volatile OptionalDouble share = OptionalDouble.empty();
    private long firstSampleMs = Long.MIN_VALUE;
    private long lastSampleMs;

    /** The calling thread's clock for {@link #add}. */
    static long threadNs() {
        return HAS_CPU_CLOCK ? THREADS.getCurrentThreadCpuTime() : System.nanoTime();
    }

    void add(long usedNs) {
        busyNs.addAndGet(usedNs);
    }

    /** Takes the time since the last call into the average. The first call discards what the zone's start has cost. */
    void sample(long nowMs) {
        if (firstSampleMs == Long.MIN_VALUE) {
            firstSampleMs = nowMs;
            lastSampleMs = nowMs;
            busyNs.set(0);
        } else if (nowMs > lastSampleMs) {
            double spanMs = (double) (nowMs - lastSampleMs);
            double latest = Math.min(1, busyNs.getAndSet(0) / 1e6 / spanMs);
            double averagedMs = (double) Math.min(nowMs - firstSampleMs - WARM_UP_MS, SMOOTHING_MS);
            double weight = spanMs / Math.max(spanMs, averagedMs);
            share = OptionalDouble.of(weight * latest + (1 - weight) * share.orElse(0));
            lastSampleMs = nowMs;
        }
    }

    /** Empty until the second sample. */
    OptionalDouble read() {
        return share;
    }
}
