package dev.plesio.server.core.session.outbound;

import dev.plesio.server.core.session.GatewayLoop;

/**
 * When frames go out. A socket write costs more than all else that a player does, so a frame waits for as many ticks as
 * the latency target allows. Between two ticks there is nothing to wait for, so it goes right after the last of them, and
 * the time to its deadline is left for a busy loop.
 */
public final class FlushPolicy {
    /** How long after a tick the zones' deltas have reached the loop. */
    private static final int DELTAS_MS = 10;

    /** Waiting for a tick makes sense only if they come this often. */
    private static final int MAX_TICK_MS = 100;

    private final int tickMs;
    private final int gatherMs;

    public FlushPolicy(int tickMs, int latencyTargetMs) {
        this.tickMs = tickMs;
        this.gatherMs = Math.max(0, latencyTargetMs - GatewayLoop.PULSE_MS);
    }

    /** The deadline of a frame whose oldest record is owed since then. */
    public long deadlineMs(long pendingSinceMs) {
        return Math.min(pendingSinceMs, Long.MAX_VALUE - gatherMs) + gatherMs;
    }

    /** What has its deadline before this is done now. Where ticks are far apart, letters still gather between them. */
    public long horizonMs(long nowMs) {
        return tickMs > Math.min(gatherMs, MAX_TICK_MS)
                ? nowMs + 1
                : nowMs + tickMs - Math.floorMod(nowMs - DELTAS_MS, tickMs);
    }
}
