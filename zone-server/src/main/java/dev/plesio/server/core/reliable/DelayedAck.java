package dev.plesio.server.core.reliable;

/**
 * Tells whether commands come so briskly that an acknowledgement can ride with the next, and need not be a message of
 * its own. If none comes after all, the other side repeats itself, as it would after a loss.
 */
public final class DelayedAck {
    /** Well within the wait after which the other side repeats. */
    private static final long BRISK_MS = 170;

    private long lastMs = Long.MIN_VALUE;
    private boolean brisk;

    public void beat(long nowMs) {
        brisk = nowMs <= lastMs + BRISK_MS;
        lastMs = nowMs;
    }

    public boolean expectsAnother(long nowMs) {
        return brisk && nowMs <= lastMs + BRISK_MS;
    }
}
