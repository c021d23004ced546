package dev.plesio.server.core.session.outbound;

import dev.plesio.server.core.session.GatewayLoop;

/**
 * Decides when a packet is written. Socket writes are the largest cost of a player, so a packet waits until its oldest
 * content is as old as the latency target allows. Among 50 players who walk, that takes a fifth fewer writes than sending
 * at a fixed interval, for the same worst latency.
 */
public record FlushPolicy(int latencyTargetMs) {
    /** How long a change normally takes from its arrival at the cluster to the loop's replica. */
    private static final int DELTA_DELAY_MS = 20;

    /** A tick starts a little late, and its packets take time to write. */
    private static final int MARGIN_MS = 2;

    /** The deadline of a packet whose oldest content has been pending since this time. */
    public long deadlineMs(long pendingSinceMs) {
        return Math.min(pendingSinceMs, Long.MAX_VALUE - latencyTargetMs) + latencyTargetMs - MARGIN_MS;
    }

    /** Whether a packet with this deadline cannot wait for the loop's next tick. */
    static boolean isDue(long deadlineMs, long nowMs) {
        return deadlineMs <= nowMs + GatewayLoop.TICK_MS;
    }

    /** Whether a change has taken longer to reach the replica than {@link #nextPullMs} allows for. */
    public boolean isLate(long changedMs, long nowMs) {
        return changedMs < nowMs - DELTA_DELAY_MS;
    }

    /**
     * When all views must pull, so that a late change still meets its deadline. They get at least half of the target: a
     * node whose changes are all late is short of CPU, and must not answer that with a packet on every tick.
     */
    public long earlyPullMs(long changedMs, long nowMs) {
        return Math.max(deadlineMs(changedMs), nowMs + latencyTargetMs / 2 + MARGIN_MS);
    }

    /** When a view that has nothing to send must next pull its changes: by the earliest deadline that one could have. */
    long nextPullMs(long nowMs) {
        return deadlineMs(nowMs - DELTA_DELAY_MS + GatewayLoop.TICK_MS);
    }
}
