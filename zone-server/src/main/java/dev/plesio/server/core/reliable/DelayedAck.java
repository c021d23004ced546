package dev.plesio.server.core.reliable;

/**
 * Decides whether an acknowledgement can wait and be piggybacked on the next command, which saves a message. It can
 * while commands come in quick succession. If the next command does not come after all, the sender repeats its message,
 * as it would after a loss.
 */
public final class DelayedAck {
    /** Well below the time after which the sender repeats. */
    private static final long MAX_INTERVAL_MS = 170;

    private long lastMs = Long.MIN_VALUE;
    private boolean frequent;

    /** Call for each batch of new commands. */
    public void onCommands(long nowMs) {
        frequent = nowMs <= lastMs + MAX_INTERVAL_MS;
        lastMs = nowMs;
    }

    /** Whether another command is likely to come in time to carry an acknowledgement. */
    public boolean expectsAnother(long nowMs) {
        return frequent && nowMs <= lastMs + MAX_INTERVAL_MS;
    }
}
