package dev.plesio.server.cluster.membership;

/**
 * Decides when a stopping node gives up on a step of Pekko's shutdown. Pekko assumes that some node stays to take
 * over. If none does, each step waits out its timeout of ten seconds. Shorter timeouts would not do: a node that goes
 * before a slow but staying cluster has seen it leave is taken for crashed.
 */
public final class ShutdownPolicy {
    /**
     * A region does not stop while it holds messages for shards without a home. Those never get one if the nodes that
     * stay do not answer.
     */
    static final long HAND_OFF_MS = 6_000;

    /** Several rounds of gossip, so that the others who leave learn that they need not wait for this node. */
    static final long FAREWELL_MS = 1_000;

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
     * @param othersStay whether any other member has not
     */
    public Step next(long nowMs, boolean announced, boolean othersStay) {
        if (stopRegionsMs != NEVER && (nowMs >= stopRegionsMs || !othersStay)) {
            stopRegionsMs = NEVER;
            return Step.STOP_REGIONS;
        }
        stopPekkoMs = announced && !othersStay ? Math.min(stopPekkoMs, nowMs + FAREWELL_MS) : NEVER;
        return nowMs >= stopPekkoMs ? Step.STOP_PEKKO : Step.WAIT;
    }
}
