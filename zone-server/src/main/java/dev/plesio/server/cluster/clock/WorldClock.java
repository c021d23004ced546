package dev.plesio.server.cluster.clock;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** This node's estimate of world time, in milliseconds. It never runs backwards. Thread-safe. */
public final class WorldClock implements LongSupplier {
    private final long startMs = System.currentTimeMillis();
    private final long startNs = System.nanoTime();
    private final AtomicLong latestMs = new AtomicLong();
    private volatile long offsetMs;

    @Override
    public long getAsLong() {
        long nowMs = localMs() + offsetMs;
        long before = latestMs.get();
        return nowMs <= before ? before : latestMs.accumulateAndGet(nowMs, Math::max);
    }

    /** A monotonic clock that began at the wall clock's time. On the cluster's first node, this is world time. */
    public long localMs() {
        return startMs + (System.nanoTime() - startNs) / 1_000_000;
    }

    void setOffset(long worldMinusLocalMs) {
        offsetMs = worldMinusLocalMs;
    }
}
