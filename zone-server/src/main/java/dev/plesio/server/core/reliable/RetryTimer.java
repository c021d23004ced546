package dev.plesio.server.core.reliable;

/**
 * A retransmission timer with exponential backoff. The wait doubles while answers are late, up to four times the
 * minimum, and halves again with each answer that comes in time. With a fixed wait, a cluster that has fallen behind
 * would be sent everything several times, and would never catch up.
 */
public final class RetryTimer {
    /** What {@link #dueMs} returns while the timer is stopped. */
    public static final long NEVER = Long.MAX_VALUE;

    private static final int MAX_FACTOR = 4;

    private final long minWaitMs;
    private int factor = 1;
    private boolean retried;
    private long dueMs = NEVER;

    public RetryTimer(long minWaitMs) {
        this.minWaitMs = minWaitMs;
    }

    /** Starts a new wait, also if one is running. */
    public void start(long nowMs) {
        dueMs = nowMs + waitMs();
    }

    public void stop() {
        dueMs = NEVER;
    }

    /** Cuts the wait short. */
    void expire(long nowMs) {
        dueMs = nowMs;
    }

    public long dueMs() {
        return dueMs;
    }

    public long waitMs() {
        return minWaitMs * factor;
    }

    /** Call when a wait has ended without an answer. The first time counts as a loss, so the wait stays the same. */
    public void backOff() {
        factor = retried ? Math.min(MAX_FACTOR, 2 * factor) : factor;
        retried = true;
    }

    /** An answer after a retry may be a late answer to the first try, so it does not shorten the wait (Karn's rule). */
    public void answered() {
        factor = retried ? factor : Math.max(1, factor / 2);
        retried = false;
    }
}
