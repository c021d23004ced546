package dev.plesio.server.cluster.actors;

import java.util.OptionalDouble;

/** The share of one thread that an actor uses. It is timed only for a while after it has been read. */
final class LoadMeter {
    private static final long WATCH_MS = 10_000;
    private static final long LEAST_WINDOW_MS = 500;

    private long untilMs;
    private long sinceMs;
    private long busyNs;
    private OptionalDouble share = OptionalDouble.empty();

    /** Returns what {@link #end} needs. */
    long begin(long nowMs) {
        return nowMs < untilMs ? System.nanoTime() : 0;
    }

    void end(long beganNs) {
        if (beganNs != 0) {
            busyNs += System.nanoTime() - beganNs;
        }
    }

    /** Empty until it has been timed for long enough. */
    OptionalDouble read(long nowMs) {
        boolean lapsed = nowMs >= untilMs;
        if (lapsed || nowMs - sinceMs >= LEAST_WINDOW_MS) {
            share = lapsed ? OptionalDouble.empty() : OptionalDouble.of(Math.min(1, busyNs / 1e6 / (nowMs - sinceMs)));
            sinceMs = nowMs;
            busyNs = 0;
        }
        untilMs = nowMs + WATCH_MS;
        return share;
    }
}
