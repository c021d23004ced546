package dev.plesio.server.cluster.placement;

import dev.plesio.server.cluster.transport.NodeBatcher;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * Which node has which shard, as the nodes tell each other every second, and when one arrives. It only chooses a {@link NodeBatcher}: the other
 * end hands each message to Cluster Sharding, which sends it on if the shard has moved. Safe for any thread.
 */
public final class ShardLocations {
    public static final Duration ANNOUNCE_EVERY = Duration.ofSeconds(1);

    /** A few announcements may be late. */
    private static final long TRUST_MS = 3_000;

    /** As many names as fit a message. Any further shards are reached without a trunk. */
    private static final int MAX_ANNOUNCED = 3_000;

    private record Location(long node, long untilMs) {}

    /** One stay of a shard on this node, which is one life of its actor. */
    private record Stay(Object actor, long sinceMs, int entities) {}

    private final Map<String, Stay> own = new ConcurrentHashMap<>();
    private final Map<String, Location> others = new ConcurrentHashMap<>();
    private final Consumer<String> arrivals;

    /** @param arrivals is told of each shard that gets its first entity here */
    public ShardLocations(Consumer<String> arrivals) {
        this.arrivals = arrivals;
    }

    /** An entity starts here. Returns when its shard came. */
    public long host(String shard, Object shardActor, long nowMs) {
        others.remove(shard);
        Stay stay = own.merge(
                shard,
                new Stay(shardActor, nowMs, 1),
                (known, fresh) -> new Stay(
                        shardActor, known.actor.equals(shardActor) ? known.sinceMs : nowMs, known.entities + 1));
        if (stay.entities == 1) {
            arrivals.accept(shard);
        }
        return stay.sinceMs;
    }

    /** An entity has stopped. */
    public void release(String shard) {
        own.computeIfPresent(shard, (unused, stay) -> new Stay(stay.actor, stay.sinceMs, stay.entities - 1));
    }

    /** One without entities may have moved away unnoticed. */
    public List<String> own() {
        return own.entrySet().stream()
                .filter(shard -> shard.getValue().entities > 0)
                .map(Map.Entry::getKey)
                .limit(MAX_ANNOUNCED)
                .toList();
    }

    /** Adds to what a node has said before. */
    public void learn(long node, String shard, long nowMs) {
        others.put(shard, new Location(node, nowMs + TRUST_MS));
    }

    /** Replaces what a node has said before. */
    public void learn(long node, List<String> shards, long nowMs) {
        Location location = new Location(node, nowMs + TRUST_MS);
        shards.forEach(shard -> others.put(shard, location));
        Set<String> claimed = Set.copyOf(shards);
        others.entrySet()
                .removeIf(known -> known.getValue().node == node
                        ? !claimed.contains(known.getKey())
                        : known.getValue().untilMs <= nowMs);
    }

    /** Empty if the shard is here, or no node has claimed it lately. */
    public OptionalLong nodeOf(String shard, long nowMs) {
        Location location = others.get(shard);
        return location == null || location.untilMs <= nowMs ? OptionalLong.empty() : OptionalLong.of(location.node);
    }
}
