package dev.plesio.server.cluster.membership;

/**
 * Decides when a stopping node gives up on a step of Pekko's shutdown. Pekko assumes that some node stays to take over,
 * and if none does, each step waits for its timeout of 10 s. Shorter timeouts would not help: a node that exits before
 * a slow cluster has seen it leave is treated as crashed.
 */
public final class ShutdownPolicy {
    /**
     * How long shard regions get to stop. A region waits while it buffers messages for shards that have no node, and
     * those never get one if the remaining nodes do not answer.
     */
    static final long HAND_OFF_MS = 6_000;

    /** Several rounds of gossip, so that other leaving nodes learn that they need not wait for this one. */
    static final long GOSSIP_WAIT_MS = 1_000;

    private static final long NEVER = Long.MAX_VALUE;

    public enum Step {
        WAIT,
        STOP_REGIONS,
        STOP_PEKKO
    }

    private long stopRegionsMs;
    private long stopPekkoMs = NEVER;

    public ShutdownPolicy(long nowMs) {
        this.stopRegionsMs = nowMs + HAND_OFF_MS;
    }

    /**
     * What to do now.
     *
     * @param announced whether this node has told the cluster that it leaves
     * @param othersStay whether any other member is staying
     */
    public Step next(long nowMs, boolean announced, boolean othersStay) {
        if (stopRegionsMs != NEVER && (nowMs >= stopRegionsMs || !othersStay)) {
            stopRegionsMs = NEVER;
            return Step.STOP_REGIONS;
        }
        stopPekkoMs = announced && !othersStay ? Math.min(stopPekkoMs, nowMs + GOSSIP_WAIT_MS) : NEVER;
        return nowMs >= stopPekkoMs ? Step.STOP_PEKKO : Step.WAIT;
    }
}
