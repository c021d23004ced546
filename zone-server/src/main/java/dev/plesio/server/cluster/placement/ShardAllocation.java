package dev.plesio.server.cluster.placement;

import dev.plesio.server.cluster.membership.Members;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.cluster.sharding.ShardCoordinator;
import scala.collection.immutable.IndexedSeq;
import scala.concurrent.Future;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Places shards on nodes. A new shard goes to the node that has most of its neighbours, among the nodes that have at
 * most {@link #IMBALANCE} times as many shards as the emptiest. Shards migrate off a node that has more than that, as
 * after another node has joined, and off a node that is leaving.
 */
public final class ShardAllocation extends ShardCoordinator.AbstractShardAllocationStrategy {
    /** A node may have this many times the shards of the emptiest node, so that neighbouring zones stay together. */
    private static final double IMBALANCE = 1.34;

    /** The pauses of a rebalance, summed over all shards of a type. Fewer, larger shards get longer pauses. */
    private static final long TOTAL_PAUSE_MS = 40_000;

    private static final long MIN_PAUSE_MS = 500;
    private static final long MAX_PAUSE_MS = 2_500;

    private final Function<String, List<String>> neighbours;
    private final ActorType type;
    private final RebalanceThrottle throttle;
    private final Members members;
    private final LongSupplier clock;
    private volatile long pausedUntilMs;
    private volatile long stableFromMs;
    private volatile int regions;

    public ShardAllocation(ActorType type, RebalanceThrottle throttle, Members members, LongSupplier clock) {
        this.type = type;
        this.throttle = throttle;
        this.neighbours = type == ActorType.ZONE ? Shards::neighbours : shard -> List.of();
        this.members = members;
        this.clock = clock;
    }

    @Override
    public Future<ActorRef> allocateShard(ActorRef requester, String shard, Map<ActorRef, IndexedSeq<String>> placed) {
        Map<ActorRef, List<String>> staying = asJava(placed);
        staying.keySet().removeIf(this::isLeaving);
        return Future.successful(choose(shard, neighbours, staying.isEmpty() ? asJava(placed) : staying));
    }

    @Override
    public Future<Set<String>> rebalance(Map<ActorRef, IndexedSeq<String>> current, Set<String> migrating) {
        Map<ActorRef, List<String>> placed = asJava(current);
        long nowMs = clock.getAsLong();
        if (!members.isStable() || placed.size() != regions) {
            regions = placed.size();
            stableFromMs = nowMs + type.stableMs;
        }
        Set<String> next = migrating.isEmpty() ? nextToMigrate(placed, nowMs) : Set.of();
        boolean begins = !next.isEmpty() && throttle.admits(type, nowMs);
        if (begins || !migrating.isEmpty()) {
            throttle.noteMigrating(nowMs);
            pausedUntilMs = nowMs + pauseMs(placed);
        }
        return Future.successful(begins ? next : Set.of());
    }

    /**
     * The pause after each shard. Rebalancing is not urgent, and the target is usually a JVM that is still warming up.
     */
    static <N> long pauseMs(Map<N, List<String>> shardsByNode) {
        int shards = shardsByNode.values().stream().mapToInt(List::size).sum();
        return Math.max(MIN_PAUSE_MS, Math.min(MAX_PAUSE_MS, TOTAL_PAUSE_MS / Math.max(1, shards)));
    }

    private Set<String> nextToMigrate(Map<ActorRef, List<String>> placed, long nowMs) {
        // Every node has to confirm a migration.
        if (placed.size() < 2 || !members.all().allMatch(members::isReachable)) {
            return Set.of();
        }
        if (nowMs < stableFromMs) {
            return nextToLeave(placed, this::isLeaving, type.shardsAtOnce);
        }
        return nowMs < pausedUntilMs ? Set.of() : surplus(placed, neighbours);
    }

    private boolean isLeaving(ActorRef region) {
        return members.isLeaving(region.path().address());
    }

    /** The next shards to migrate off leaving nodes: a tenth of them if there are many, and none if no node stays. */
    static <N> Set<String> nextToLeave(Map<N, List<String>> shardsByNode, Predicate<N> leaves, int atOnce) {
        if (shardsByNode.keySet().stream().allMatch(leaves)) {
            return Set.of();
        }
        List<String> left = shardsByNode.entrySet().stream()
                .filter(node -> leaves.test(node.getKey()))
                .flatMap(node -> node.getValue().stream())
                .toList();
        return left.stream().limit(Math.max(atOnce, left.size() / 10)).collect(Collectors.toSet());
    }

    /**
     * The next shard to rebalance, if any: the one with the fewest neighbours on the fullest node, provided that
     * {@link #choose} would not put it back there.
     */
    static <N> Set<String> surplus(Map<N, List<String>> shardsByNode, Function<String, List<String>> neighbours) {
        Set<String> persistent = surplusAmong(ofKind(shardsByNode, false), neighbours);
        return persistent.isEmpty() ? surplusAmong(ofKind(shardsByNode, true), neighbours) : persistent;
    }

    /** Instances come and go, so their shards are counted apart, or one node could end up with the whole world. */
    private static <N> Map<N, List<String>> ofKind(Map<N, List<String>> shardsByNode, boolean forInstances) {
        Map<N, List<String>> some = new LinkedHashMap<>(shardsByNode);
        some.replaceAll((node, shards) -> shards.stream()
                .filter(shard -> Shards.isForInstances(shard) == forInstances)
                .toList());
        return some;
    }

    private static <N> Set<String> surplusAmong(
            Map<N, List<String>> shardsByNode, Function<String, List<String>> neighbours) {
        List<String> fullest = Collections.max(shardsByNode.values(), Comparator.comparingInt(List::size));
        List<String> emptiest = Collections.min(shardsByNode.values(), Comparator.comparingInt(List::size));
        if (fullest.size() - 1 <= emptiest.size() * IMBALANCE) {
            return Set.of();
        }
        return Set.of(Collections.min(
                fullest,
                Comparator.comparingLong(one ->
                        neighbours.apply(one).stream().filter(fullest::contains).count())));
    }

    private static Map<ActorRef, List<String>> asJava(Map<ActorRef, IndexedSeq<String>> placed) {
        Map<ActorRef, List<String>> shardsByRegion = new HashMap<>();
        placed.forEach((region, shards) -> shardsByRegion.put(region, CollectionConverters.asJava(shards)));
        return shardsByRegion;
    }

    static <N> N choose(String shard, Function<String, List<String>> neighboursOf, Map<N, List<String>> placed) {
        List<String> neighbours = neighboursOf.apply(shard);
        Map<N, List<String>> shardsByNode = ofKind(placed, Shards.isForInstances(shard));
        int fewest = shardsByNode.values().stream().mapToInt(List::size).min().orElseThrow();
        Comparator<List<String>> best = Comparator.<List<String>>comparingLong(
                        shards -> neighbours.stream().filter(shards::contains).count())
                .thenComparingInt(shards -> -shards.size());
        return shardsByNode.entrySet().stream()
                .filter(node -> node.getValue().size() <= fewest * IMBALANCE)
                .max(Map.Entry.comparingByValue(best))
                .orElseThrow()
                .getKey();
    }
}
