package dev.plesio.server.core.reliable;

/**
 * Sequence numbers that are derived from world time. They keep rising after their sender has crashed and forgotten its
 * last number, so the receiver needs no handshake to tell the new sender's messages from duplicates. In exchange they
 * are not consecutive.
 */
public final class SequenceNumbers {
    private static final int PER_MS = 1_024;

    private SequenceNumbers() {}

    /** The number that follows {@code previous} in a stream. */
    public static long next(long previous, long nowMs) {
        return Math.max(previous, before(nowMs)) + 1;
    }

    /** A number below all that are given out from this time on. */
    public static long before(long timeMs) {
        return timeMs * PER_MS - 1;
    }
}
