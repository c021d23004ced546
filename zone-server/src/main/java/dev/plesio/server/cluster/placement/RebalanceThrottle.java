package dev.plesio.server.cluster.placement;

import java.util.EnumMap;
import java.util.Map;

/**
 * Lets one type of entity move its shards at a time. Otherwise a command could wait for its Player and then for its
 * zone, and the work of all moves would come at once. The oldest node has every coordinator, so no other need be asked.
 */
public final class RebalanceThrottle {
    /** Of those that wait, the earliest goes. Nobody's verdict waits for the first, which load the code that all moves need. */
    public enum Lane {
        CHANNELS(4, 2_000),
        GROUPS(4, 3_500),
        PLAYERS(3, 5_500),
        ZONES(2, 8_500);

        /**
         * Off a node that leaves. The coordinator writes twice for each shard, one write after another, while those in
         * it wait. Left to Pekko, all of that node's shards would queue for this.
         */
        final int shardsAtOnce;

        /**
         * Shards are evened out once no node has come or gone for this long. A new node first ends its start, and then
         * loads one type's classes after another's.
         */
        final long calmMs;

        Lane(int shardsAtOnce, long calmMs) {
            this.shardsAtOnce = shardsAtOnce;
            this.calmMs = calmMs;
        }
    }

    /** For the shards that have stopped to start again. */
    static final long REST_MS = 290;

    /** A coordinator asks every 100 ms while it has shards to move. */
    static final long QUEUE_MS = 250;

    private final Map<Lane, Long> queuedUntilMs = new EnumMap<>(Lane.class);
    private long restedMs;

    /** Whether this lane may begin a move now. */
    synchronized boolean admits(Lane lane, long nowMs) {
        queuedUntilMs.put(lane, nowMs + QUEUE_MS);
        boolean admitted = nowMs >= restedMs
                && queuedUntilMs.entrySet().stream()
                        .noneMatch(other -> other.getKey().compareTo(lane) < 0 && other.getValue() > nowMs);
        if (admitted) {
            noteMoving(nowMs);
        }
        return admitted;
    }

    synchronized void noteMoving(long nowMs) {
        restedMs = nowMs + REST_MS;
    }
}
