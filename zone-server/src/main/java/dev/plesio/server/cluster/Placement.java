package dev.plesio.server.cluster;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.cluster.sharding.ShardCoordinator;
import scala.collection.immutable.IndexedSeq;
import scala.concurrent.Future;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Chooses the node for a new shard: among those with little more than the fewest shards, the one that has most of its
 * neighbours. A shard stays where it is until its node leaves.
 */
final class Placement extends ShardCoordinator.AbstractShardAllocationStrategy {
    /** A node may have this much more than the emptiest one for the sake of keeping neighbours together. */
    private static final double IMBALANCE = 1.34;

    private final Function<String, List<String>> neighbours;

    Placement(Function<String, List<String>> neighbours) {
        this.neighbours = neighbours;
    }

    @Override
    public Future<ActorRef> allocateShard(ActorRef requester, String shard, Map<ActorRef, IndexedSeq<String>> placed) {
        Map<ActorRef, List<String>> shardsByRegion = new HashMap<>();
        placed.forEach((region, shards) -> shardsByRegion.put(region, CollectionConverters.asJava(shards)));
        return Future.successful(choose(neighbours.apply(shard), shardsByRegion));
    }

    @Override
    public Future<Set<String>> rebalance(Map<ActorRef, IndexedSeq<String>> placed, Set<String> moving) {
        return Future.successful(Set.of());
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
