package dev.plesio.server.cluster.placement;

import dev.plesio.server.cluster.membership.Members;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.cluster.sharding.ShardCoordinator;
import scala.collection.immutable.IndexedSeq;
import scala.concurrent.Future;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Answers one shard coordinator's questions: where a shard is to go, and which are to migrate now. The
 * {@link Rebalancer} decides that while the nodes are stable, and otherwise only the shards of a leaving node migrate.
 */
public final class ShardAllocation extends ShardCoordinator.AbstractShardAllocationStrategy {
    private final ActorType type;
    private final RebalanceThrottle throttle;
    private final Members members;
    private final ShardLoads loads;
    private final Consumer<ShardMove<ActorRef>> onMoved;
    private final LongSupplier clock;
    private final Rebalancer<ActorRef> rebalancer = new Rebalancer<>();

    /** Pekko asks where a shard is to go only once it has left. A move off a leaving node has that node as its target. */
    private final Map<String, ShardMove<ActorRef>> underWay = new HashMap<>();

    private Set<ActorRef> regions = Set.of();
    private long stableFromMs;

    ShardAllocation(
            ActorType type,
            RebalanceThrottle throttle,
            Members members,
            ShardLoads loads,
            Consumer<ShardMove<ActorRef>> onMoved,
            LongSupplier clock) {
        this.type = type;
        this.throttle = throttle;
        this.members = members;
        this.loads = loads;
        this.onMoved = onMoved;
        this.clock = clock;
    }

    @Override
    public synchronized Future<ActorRef> allocateShard(
            ActorRef requester, String shard, Map<ActorRef, IndexedSeq<String>> current) {
        Map<ActorRef, List<String>> staying = asJava(current);
        staying.keySet().removeIf(this::isLeaving);
        ShardMove<ActorRef> move = underWay.remove(shard);
        ActorRef target = move != null && staying.containsKey(move.to())
                ? move.to()
                : PlacementPlanner.choose(layoutOf(staying.isEmpty() ? asJava(current) : staying), shard);
        if (move != null) {
            onMoved.accept(new ShardMove<>(shard, move.from(), target, move.reason()));
        }
        return Future.successful(target);
    }

    @Override
    public synchronized Future<Set<String>> rebalance(
            Map<ActorRef, IndexedSeq<String>> current, Set<String> migrating) {
        long nowMs = clock.getAsLong();
        boolean isStable = members.isStable();
        if (!isStable || !regions.equals(current.keySet())) {
            regions = Set.copyOf(current.keySet());
            stableFromMs = nowMs + type.stableMs;
            rebalancer.reset();
        }
        if (!migrating.isEmpty()) {
            throttle.noteMigrating(nowMs);
            rebalancer.noteMigrating(nowMs);
            return Future.successful(Set.of());
        }
        List<ShardMove<ActorRef>> next = nextToMigrate(current, isStable, nowMs);
        if (next.isEmpty() || !throttle.admits(type, nowMs)) {
            return Future.successful(Set.of());
        }
        rebalancer.began(next, nowMs);
        // What is left of the last turn has timed out.
        underWay.clear();
        next.forEach(move -> underWay.put(move.shard(), move));
        return Future.successful(Set.copyOf(underWay.keySet()));
    }

    /** The regions that have their share of the shards. Empty while some are still to move. */
    synchronized Set<ActorRef> settledRegions() {
        return rebalancer.hasSettled() ? regions : Set.of();
    }

    private List<ShardMove<ActorRef>> nextToMigrate(
            Map<ActorRef, IndexedSeq<String>> current, boolean isStable, long nowMs) {
        if (current.size() < 2) {
            return List.of();
        }
        if (isStable) {
            return nowMs < stableFromMs ? List.of() : rebalancer.due(() -> layoutOf(asJava(current)), nowMs);
        }
        // Every node has to confirm a migration.
        return members.all().allMatch(members::isReachable)
                ? nextToLeave(asJava(current), this::isLeaving, type.shardsAtOnce)
                : List.of();
    }

    private Layout<ActorRef> layoutOf(Map<ActorRef, List<String>> placed) {
        return type == ActorType.ZONE
                ? new Layout<>(placed, loads.current(clock.getAsLong()), Shards::neighbours)
                : new Layout<>(placed, Map.of(), shard -> List.of());
    }

    private boolean isLeaving(ActorRef region) {
        return members.isLeaving(region.path().address());
    }

    /** The next shards to migrate off leaving nodes: a tenth of them if there are many, and none if no node stays. */
    static <N> List<ShardMove<N>> nextToLeave(Map<N, List<String>> shardsByNode, Predicate<N> leaves, int atOnce) {
        if (shardsByNode.keySet().stream().allMatch(leaves)) {
            return List.of();
        }
        List<ShardMove<N>> left = shardsByNode.entrySet().stream()
                .filter(node -> leaves.test(node.getKey()))
                .flatMap(node -> node.getValue().stream()
                        .map(shard -> new ShardMove<>(shard, node.getKey(), node.getKey(), ShardMove.Reason.DRAIN)))
                .toList();
        return left.subList(0, Math.min(left.size(), Math.max(atOnce, left.size() / 10)));
    }

    private static Map<ActorRef, List<String>> asJava(Map<ActorRef, IndexedSeq<String>> placed) {
        Map<ActorRef, List<String>> shardsByRegion = new HashMap<>();
        placed.forEach((region, shards) -> shardsByRegion.put(region, CollectionConverters.asJava(shards)));
        return shardsByRegion;
    }
}
