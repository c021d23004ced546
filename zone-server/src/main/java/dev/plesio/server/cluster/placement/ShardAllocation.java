package dev.plesio.server.cluster.placement;

import dev.plesio.server.cluster.membership.MemberStates;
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
 * Chooses the node for a new shard: among those with little more than the fewest shards, the one that has most of its
 * neighbours. Shards move off a node that has more than that, as when another has joined, and off one that is leaving.
 */
public final class ShardAllocation extends ShardCoordinator.AbstractShardAllocationStrategy {
    /** A node may have this much more than the emptiest one for the sake of keeping neighbours together. */
    private static final double IMBALANCE = 1.34;

    /** The rests of evening out, for all of a type's shards together. So a shard that holds more is followed by a longer one. */
    private static final long ALL_RESTS_MS = 40_000;

    private static final long LEAST_REST_MS = 500;
    private static final long MOST_REST_MS = 2_500;

    private final Function<String, List<String>> neighbours;
    private final RebalanceThrottle.Lane lane;
    private final RebalanceThrottle throttle;
    private final MemberStates nodes;
    private final LongSupplier clock;
    private volatile long restedMs;
    private volatile long calmMs;
    private volatile int regions;

    public ShardAllocation(
            Function<String, List<String>> neighbours,
            RebalanceThrottle.Lane lane,
            RebalanceThrottle throttle,
            MemberStates nodes,
            LongSupplier clock) {
        this.lane = lane;
        this.throttle = throttle;
        this.neighbours = neighbours;
        this.nodes = nodes;
        this.clock = clock;
    }

    @Override
    public Future<ActorRef> allocateShard(ActorRef requester, String shard, Map<ActorRef, IndexedSeq<String>> placed) {
        Map<ActorRef, List<String>> all = asJava(placed);
        Map<ActorRef, List<String>> staying = new HashMap<>(all);
        staying.keySet().removeIf(this::isLeaving);
        return Future.successful(choose(shard, neighbours, staying.isEmpty() ? all : staying));
    }

    @Override
    public Future<Set<String>> rebalance(Map<ActorRef, IndexedSeq<String>> placed, Set<String> moving) {
        long nowMs = clock.getAsLong();
        if (!nodes.areCalm() || placed.size() != regions) {
            regions = placed.size();
            calmMs = nowMs + lane.calmMs;
        }
        Set<String> next = Set.of();
        if (!moving.isEmpty()) {
            throttle.noteMoving(nowMs);
            restedMs = nowMs + restMs(asJava(placed));
        } else if (!placed.isEmpty() && nodes.allAnswer()) {
            next = wanted(placed, nowMs);
        }
        if (next.isEmpty() || !throttle.admits(lane, nowMs)) {
            return Future.successful(Set.of());
        }
        restedMs = nowMs + restMs(asJava(placed));
        return Future.successful(next);
    }

    /** Evening out is in no hurry, and goes to a JVM that has yet to compile its code. So it rests after each shard. */
    static <N> long restMs(Map<N, List<String>> shardsByNode) {
        int shards = shardsByNode.values().stream().mapToInt(List::size).sum();
        return Math.max(LEAST_REST_MS, Math.min(MOST_REST_MS, ALL_RESTS_MS / Math.max(1, shards)));
    }

    private Set<String> wanted(Map<ActorRef, IndexedSeq<String>> placed, long nowMs) {
        if (nowMs < calmMs) {
            return nextToLeave(asJava(placed), this::isLeaving, lane.shardsAtOnce);
        }
        return nowMs < restedMs ? Set.of() : surplus(asJava(placed), neighbours);
    }

    private boolean isLeaving(ActorRef region) {
        return nodes.hasGivenNotice(region.path().address());
    }

    /** A tenth if there are many, and none if no node stays. */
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

    /** One that {@link #choose} would not put back, and has the fewest neighbours on its node; or none. */
    static <N> Set<String> surplus(Map<N, List<String>> shardsByNode, Function<String, List<String>> neighbours) {
        Set<String> persistent = surplusAmong(ofSort(shardsByNode, false), neighbours);
        return persistent.isEmpty() ? surplusAmong(ofSort(shardsByNode, true), neighbours) : persistent;
    }

    /** Instances come and go, so their shards are counted apart, or one node could end up with the whole world. */
    private static <N> Map<N, List<String>> ofSort(Map<N, List<String>> shardsByNode, boolean forInstances) {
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
        Map<N, List<String>> shardsByNode = ofSort(placed, Shards.isForInstances(shard));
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
