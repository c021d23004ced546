package dev.plesio.client;

import dev.plesio.protocol.v1.Wire;

/**
 * When to play the animation of a message that has a duration. A message that arrives late is played faster, so that it
 * ends at the same instant on every client. Times are world time.
 *
 * @param startMs when it began for its sender
 * @param shownMs when this client could begin to show it
 * @param endMs when it ends for everyone
 */
public record Playback(long startMs, long shownMs, long endMs) {
    static Playback of(Wire.Route route, long startMs, long nowMs) {
        return new Playback(startMs, nowMs, startMs + route.getDurationMs());
    }

    /** The progress of the animation at a world time, from 0 to 1. */
    public double progressAt(long worldMs) {
        return endMs <= shownMs ? 1 : Math.max(0, Math.min(1, (double) (worldMs - shownMs) / (endMs - shownMs)));
    }

    /** How many times faster than usual it plays. Infinite if it was over before it could be shown. */
    public double speed() {
        return endMs <= shownMs ? Double.POSITIVE_INFINITY : (double) (endMs - startMs) / (endMs - shownMs);
    }
}
