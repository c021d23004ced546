package dev.plesio.client.internal.clock;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * The client's monotonic clock, in nanoseconds since its creation. If its source jumps back, or ahead by over a minute,
 * the jump is ignored. A shorter jump ahead looks like a pause; {@link FrameClock#setOffset} corrects it. Thread-safe.
 */
public final class SteadyClock {
    /** A server drops a client that is silent for this long, so no real pause of a live session is longer. */
    private static final long MAX_STEP_NS = TimeUnit.SECONDS.toNanos(60);

    /** One instant, as read from the source and from this clock. */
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
