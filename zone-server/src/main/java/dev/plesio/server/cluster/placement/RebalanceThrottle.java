package dev.plesio.server.cluster.placement;

import java.util.EnumMap;
import java.util.Map;

/**
 * Lets only one type of actor migrate its shards at a time. Otherwise a command could wait first for its player actor
 * and then for its zone, and the work of all migrations would come at once. All shard coordinators run on the oldest
 * node, so they can share one throttle.
 */
public final class RebalanceThrottle {
    /** The pause after a migration, in which its shards start again. */
    static final long PAUSE_MS = 290;

    /** How long a type keeps its place in the queue. A coordinator asks every 100 ms while it has shards to migrate. */
    static final long QUEUE_MS = 250;

    private final Map<ActorType, Long> queuedUntilMs = new EnumMap<>(ActorType.class);
    private long pausedUntilMs;

    /** Whether this type may begin a migration now. */
    synchronized boolean admits(ActorType type, long nowMs) {
        queuedUntilMs.put(type, nowMs + QUEUE_MS);
        boolean admitted = nowMs >= pausedUntilMs
                && queuedUntilMs.entrySet().stream()
                        .noneMatch(other -> other.getKey().compareTo(type) < 0 && other.getValue() > nowMs);
        if (admitted) {
            noteMigrating(nowMs);
        }
        return admitted;
    }

    synchronized void noteMigrating(long nowMs) {
        pausedUntilMs = nowMs + PAUSE_MS;
    }
}
