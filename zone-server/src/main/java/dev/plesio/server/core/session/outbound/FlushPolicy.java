package dev.plesio.server.core.session.outbound;

import dev.plesio.server.core.session.GatewayLoop;

/**
 * Decides when a packet is written. A socket write costs more than everything else that a player causes, so a packet
 * gathers the deltas of as many ticks as the latency target allows. Nothing new comes between two ticks, so it is
 * written right after the last of them. The time until its deadline is slack for a busy loop.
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
        this.gatherMs = Math.max(0, latencyTargetMs - GatewayLoop.TICK_MS);
    }

    /** The deadline of a packet whose oldest content has been pending since this time. */
    public long deadlineMs(long pendingSinceMs) {
        return Math.min(pendingSinceMs, Long.MAX_VALUE - gatherMs) + gatherMs;
    }

    /**
     * Packets whose deadline is before the returned time are written now. If ticks are far apart, a packet waits for
     * its deadline instead, since client messages still gather between ticks.
     */
    public long horizonMs(long nowMs) {
        return tickMs > Math.min(gatherMs, MAX_TICK_MS)
                ? nowMs + 1
                : nowMs + tickMs - Math.floorMod(nowMs - DELTAS_MS, tickMs);
    }
}
