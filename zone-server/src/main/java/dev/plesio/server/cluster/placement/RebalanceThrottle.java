package dev.plesio.server.cluster.placement;

import java.util.EnumMap;
import java.util.Map;

/**
 * Lets only one type of actor migrate its shards at a time. Otherwise a command could wait first for its player actor
 * and then for its zone, and the work of all migrations would come at once. All shard coordinators run on the oldest
 * node, so they can share one throttle.
 */
public final class RebalanceThrottle {
    /**
     * A type of actor. If several wait, the one that is listed first goes first. Channels and groups lead because no
     * command waits for them, and the first migration is slow: it loads the code that all migrations need.
     */
    public enum Lane {
        CHANNELS(4, 2_000),
        GROUPS(4, 3_500),
        PLAYERS(3, 5_500),
        ZONES(2, 8_500);

        /**
         * How many shards migrate off a leaving node together. The coordinator makes two writes for each shard, one
         * after another, while the shard's actors wait. Pekko by itself would make all of the node's shards wait at
         * once.
         */
        final int shardsAtOnce;

        /**
         * Rebalancing starts once no node has joined or left for this long. So a new node first finishes starting, and
         * then loads the classes of one type at a time.
         */
        final long stableMs;

        Lane(int shardsAtOnce, long stableMs) {
            this.shardsAtOnce = shardsAtOnce;
            this.stableMs = stableMs;
        }
    }

    /** The pause after a migration, in which its shards start again. */
    static final long PAUSE_MS = 290;

    /** How long a lane keeps its place in the queue. A coordinator asks every 100 ms while it has shards to migrate. */
    static final long QUEUE_MS = 250;

    private final Map<Lane, Long> queuedUntilMs = new EnumMap<>(Lane.class);
    private long pausedUntilMs;

    /** Whether this lane may begin a migration now. */
    synchronized boolean admits(Lane lane, long nowMs) {
        queuedUntilMs.put(lane, nowMs + QUEUE_MS);
        boolean admitted = nowMs >= pausedUntilMs
                && queuedUntilMs.entrySet().stream()
                        .noneMatch(other -> other.getKey().compareTo(lane) < 0 && other.getValue() > nowMs);
        if (admitted) {
            noteMigrating(nowMs);
        }
        return admitted;
    }

    synchronized void noteMigrating(long nowMs) {
        pausedUntilMs = nowMs + PAUSE_MS;
    }
}
