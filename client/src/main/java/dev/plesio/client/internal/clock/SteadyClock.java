package dev.plesio.client.internal.clock;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * The client's own clock, in nanoseconds from its creation. It should already be monotonic; where the source jumps
 * all the same, the jump is left out. Safe for any thread.
 */
public final class SteadyClock {
    /** A server drops a client that is silent for this long, so no real pause of a live session is longer. */
    private static final long MAX_STEP_NS = TimeUnit.SECONDS.toNanos(60);

    /** One moment, by the source and by this clock. */
    public record Reading(long sourceNs, long steadyNs) {
        public long steadyMs() {
            return steadyNs / 1_000_000;
        }
    }

    private final LongSupplier source;
    private Reading last;

    public SteadyClock(LongSupplier source) {
        this.source = source;
        this.last = new Reading(source.getAsLong(), 0);
    }

    public synchronized Reading read() {
        long sourceNs = source.getAsLong();
        long stepNs = sourceNs - last.sourceNs;
        last = new Reading(sourceNs, last.steadyNs + (stepNs < 0 || stepNs > MAX_STEP_NS ? 0 : stepNs));
        return last;
    }
}
