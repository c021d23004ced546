package dev.plesio.server.cluster.placement;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * A cache of which node hosts which shard. Nodes announce their shards every second, and whenever they gain one. The
 * cache only chooses a {@code NodeBatcher}, so a stale entry does no harm: the receiving node hands each message to
 * Cluster Sharding, which forwards it if the shard has migrated. Thread-safe.
 */
public final class ShardLocations {
    public static final Duration ANNOUNCE_EVERY = Duration.ofSeconds(1);

    /** How long an announcement stays valid. This allows a few to be late. */
    private static final long VALID_MS = 3_000;

    /** As many shard names as fit in one message. Messages to any further shards are not batched. */
    private static final int MAX_ANNOUNCED = 3_000;

    private record Location(long node, long untilMs) {}

    /** A shard on this node, for one lifetime of its shard actor. */
    private record HostedShard(Object actor, long sinceMs, int actors) {}

    private final Map<String, HostedShard> own = new ConcurrentHashMap<>();
    private final Map<String, Location> others = new ConcurrentHashMap<>();
    private final Consumer<String> arrivals;

    /**
     * Starts with no shard known.
     *
     * @param arrivals is told of each shard that gets its first actor on this node
     */
    public ShardLocations(Consumer<String> arrivals) {
        this.arrivals = arrivals;
    }

    /** Records that an actor has started on this node. Returns when its shard arrived. */
    public long host(String shard, Object shardActor, long nowMs) {
        others.remove(shard);
        HostedShard hosted = own.merge(
                shard,
                new HostedShard(shardActor, nowMs, 1),
                (known, fresh) -> new HostedShard(
                        shardActor, known.actor.equals(shardActor) ? known.sinceMs : nowMs, known.actors + 1));
        if (hosted.actors == 1) {
            arrivals.accept(shard);
        }
        return hosted.sinceMs;
    }

    /** Records that an actor has stopped. */
    public void release(String shard) {
        own.computeIfPresent(
                shard, (unused, hosted) -> new HostedShard(hosted.actor, hosted.sinceMs, hosted.actors - 1));
    }

    /** The shards to announce. A shard without actors is left out, because it may have migrated unnoticed. */
    public List<String> own() {
        return own.entrySet().stream()
                .filter(shard -> shard.getValue().actors > 0)
                .map(Map.Entry::getKey)
                .limit(MAX_ANNOUNCED)
                .toList();
    }

    /** Adds one shard to a node's last announcement. */
    public void learn(long node, String shard, long nowMs) {
        others.put(shard, new Location(node, nowMs + VALID_MS));
    }

    /** Replaces a node's last announcement. */
    public void learn(long node, List<String> shards, long nowMs) {
        Location location = new Location(node, nowMs + VALID_MS);
        shards.forEach(shard -> others.put(shard, location));
        Set<String> announced = Set.copyOf(shards);
        others.entrySet()
                .removeIf(known -> known.getValue().node == node
                        ? !announced.contains(known.getKey())
                        : known.getValue().untilMs <= nowMs);
    }

    /** Empty if the shard is on this node, or no node has announced it recently. */
    public OptionalLong nodeOf(String shard, long nowMs) {
        Location location = others.get(shard);
        return location == null || location.untilMs <= nowMs ? OptionalLong.empty() : OptionalLong.of(location.node);
    }
}
