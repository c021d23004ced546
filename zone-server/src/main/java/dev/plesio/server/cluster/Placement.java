package dev.plesio.server.cluster;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.cluster.sharding.ShardCoordinator;
import scala.collection.immutable.IndexedSeq;
import scala.concurrent.Future;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Chooses the node for a new shard: among those with little more than the fewest shards, the one that has most of its
 * neighbours. Shards move off a node that has more than that, as when another has joined.
 */
final class Placement extends ShardCoordinator.AbstractShardAllocationStrategy {
    /** A node may have this much more than the emptiest one for the sake of keeping neighbours together. */
    private static final double IMBALANCE = 1.34;

    /** Of each type, once a second. Those who are in a shard wait while it moves, and longer if many do. */
    private static final int MOVES_AT_ONCE = 4;

    private final Function<String, List<String>> neighbours;
    private final BooleanSupplier calm;

    Placement(Function<String, List<String>> neighbours, BooleanSupplier calm) {
        this.neighbours = neighbours;
        this.calm = calm;
    }

    @Override
    public Future<ActorRef> allocateShard(ActorRef requester, String shard, Map<ActorRef, IndexedSeq<String>> placed) {
        return Future.successful(choose(neighbours.apply(shard), asJava(placed)));
    }

    @Override
    public Future<Set<String>> rebalance(Map<ActorRef, IndexedSeq<String>> placed, Set<String> moving) {
        return Future.successful(
                moving.isEmpty() && !placed.isEmpty() && calm.getAsBoolean()
                        ? surplus(asJava(placed), neighbours)
                        : Set.of());
    }

    /** Each is one that {@link #choose} would not put back, and has the fewest neighbours on its node. */
    static <N> Set<String> surplus(Map<N, List<String>> shardsByNode, Function<String, List<String>> neighbours) {
        List<List<String>> nodes =
                shardsByNode.values().stream().<List<String>>map(ArrayList::new).toList();
        Set<String> chosen = new HashSet<>();
        while (chosen.size() < MOVES_AT_ONCE) {
            List<String> fullest = Collections.max(nodes, Comparator.comparingInt(List::size));
            List<String> emptiest = Collections.min(nodes, Comparator.comparingInt(List::size));
            if (fullest.size() - 1 <= emptiest.size() * IMBALANCE) {
                break;
            }
            String shard = Collections.min(
                    fullest,
                    Comparator.comparingLong(one -> neighbours.apply(one).stream()
                            .filter(fullest::contains)
                            .count()));
            fullest.remove(shard);
            emptiest.add(shard);
            chosen.add(shard);
        }
        return chosen;
    }

    private static Map<ActorRef, List<String>> asJava(Map<ActorRef, IndexedSeq<String>> placed) {
        Map<ActorRef, List<String>> shardsByRegion = new HashMap<>();
        placed.forEach((region, shards) -> shardsByRegion.put(region, CollectionConverters.asJava(shards)));
        return shardsByRegion;
    }

    static <N> N choose(List<String> neighbours, Map<N, List<String>> shardsByNode) {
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
