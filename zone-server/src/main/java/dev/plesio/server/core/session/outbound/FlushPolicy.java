package dev.plesio.server.core.session.outbound;

import dev.plesio.server.core.session.GatewayLoop;

/**
 * Decides when a packet is written. Socket writes are the largest cost of a player, so a packet collects the deltas of
 * as many zone ticks as the latency target allows. No delta arrives between two ticks, so the packet is written right
 * after the last tick before its deadline. That leaves a busy loop some time to spare.
 */
public final class FlushPolicy {
    /** How long after a tick the zones' deltas have reached the loop. */
    private static final int DELTA_DELAY_MS = 10;

    /** Packets are aligned with ticks only if ticks are at most this far apart. */
    private static final int MAX_TICK_MS = 100;

    private final int tickMs;
    private final int maxWaitMs;

    public FlushPolicy(int tickMs, int latencyTargetMs) {
        this.tickMs = tickMs;
        this.maxWaitMs = Math.max(0, latencyTargetMs - GatewayLoop.TICK_MS);
    }

    /** The deadline of a packet whose oldest content has been pending since this time. */
    public long deadlineMs(long pendingSinceMs) {
        return Math.min(pendingSinceMs, Long.MAX_VALUE - maxWaitMs) + maxWaitMs;
    }

    /**
     * Packets whose deadline is before the returned time are written now. That is normally when the next tick's deltas
     * arrive. If ticks are far apart, each packet waits for its own deadline instead, since client messages can still
     * be added to it.
     */
    public long cutoffMs(long nowMs) {
        return tickMs > Math.min(maxWaitMs, MAX_TICK_MS)
                ? nowMs + 1
                : nowMs + tickMs - Math.floorMod(nowMs - DELTA_DELAY_MS, tickMs);
    }
}
