package dev.plesio.server.core.session.inbound;

import dev.plesio.server.core.session.ClockSync;

/**
 * Limits how far one client may backdate its commands, so that it cannot cheat by faking lag. A socket keeps its order,
 * so a pong proves that every command made before its ping has arrived. An old timestamp on a move is therefore
 * accepted only if the pongs were delayed as well.
 *
 * <p>If pings were far apart, a real network stall between two of them would look like cheating. So a ping is sent
 * whenever neither a pong nor a move has arrived for nearly {@code verify.max-rewind}.
 */
public final class RewindLimit {
    /** A client stamps a move with the start of its rendered frame, and may have answered a ping since then. */
    private static final long FRAME_MS = 50;

    private static final long MIN_PING_INTERVAL_MS = 200;

    private final ClockSync clockSync;
    private final long maxRewindMs;

    /**
     * Pings up to this time prove nothing: a client that resumes sends old commands again, perhaps after its first
     * pongs.
     */
    private long provesAfterMs;

    private long lastStampMs;

    /** Pongs count for pings that are sent after the first commands, or after {@code provesAfterMs}. */
    public RewindLimit(ClockSync clockSync, long maxRewindMs, long provesAfterMs) {
        this.clockSync = clockSync;
        this.maxRewindMs = maxRewindMs;
        this.provesAfterMs = provesAfterMs;
        clockSync.pingAfterSilence(Math.max(MIN_PING_INTERVAL_MS, maxRewindMs - FRAME_MS));
    }

    /** The earliest timestamp that is believed for a command that arrives now. */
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
