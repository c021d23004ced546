package dev.plesio.server.core.session.inbound;

import dev.plesio.server.core.session.ClockSync;

/**
 * How far back one client may date its commands. A socket keeps its order, so a pong proves that all which the client
 * had made before that ping has arrived. A late move is therefore believed only if the pongs were held up with it.
 *
 * <p>A stall between two pings would look like a cheat. So a ping goes out whenever there has been no proof for nearly
 * the max rewind, and a move proves as much as a pong.
 */
public final class RewindLimit {
    /** A client stamps a move with the start of its frame, and may have answered a ping since. */
    private static final long FRAME_MS = 50;

    private static final long MIN_PING_INTERVAL_MS = 200;

    private final ClockSync clockSync;
    private final long maxRewindMs;

    /** A client that resumes sends old commands again, perhaps after its first pongs. So those prove nothing. */
    private long provesAfterMs;

    private long lastStampMs;

    /** Pongs count for pings that are sent after the first commands, or after {@code provesAfterMs}. */
    public RewindLimit(ClockSync clockSync, long maxRewindMs, long provesAfterMs) {
        this.clockSync = clockSync;
        this.maxRewindMs = maxRewindMs;
        this.provesAfterMs = provesAfterMs;
        clockSync.pingAfterSilence(Math.max(MIN_PING_INTERVAL_MS, maxRewindMs - FRAME_MS));
    }

    /** The earliest time at which a command that arrives now counts as made. */
    public long earliestMs(long nowMs) {
        provesAfterMs = Math.min(provesAfterMs, nowMs);
        long pingMs = clockSync.answeredPingMs() > provesAfterMs ? clockSync.answeredPingMs() : 0;
        return Math.min(nowMs - maxRewindMs, Math.max(pingMs, lastStampMs) - FRAME_MS);
    }

    public void moved(long stampMs, long nowMs) {
        lastStampMs = Math.max(lastStampMs, Math.min(stampMs, nowMs));
        clockSync.heard(lastStampMs);
    }
}
