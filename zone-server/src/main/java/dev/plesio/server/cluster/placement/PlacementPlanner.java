package dev.plesio.server.cluster.placement;

import dev.plesio.server.cluster.placement.ShardMove.Reason;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Decides where shards belong, as pure functions of a {@link Layout}. It has three aims, and none is served at the cost
 * of an earlier one.
 *
 * <ol>
 *   <li>No node has much more load than the mean.
 *   <li>No node has many more shards than another. That is all there is to go by while they are idle, or unmeasured.
 *   <li>Neighbouring zones share a node, so that few hand-offs, ghosts and deltas cross the network.
 * </ol>
 */
public final class PlacementPlanner {
    /** A node may have this many times the shards of another, so that neighbouring zones can stay together. */
    private static final double IMBALANCE = 1.34;

    /** A shard moves to its neighbours only to gain this many of the eight. */
    private static final int MIN_NEIGHBOURS_GAINED = 2;

    /** And only from a node with this many shards. With fewer, every zone is near a border wherever it is. */
    private static final int MIN_SHARDS_TO_TIDY = 9;

    private PlacementPlanner() {}

    /** The node for a shard that has none. */
    public static <N> N choose(Layout<N> layout, String shard) {
        List<N> roomy = layout.nodes().stream()
                .filter(node -> hasRoom(layout, node, shard))
                .toList();
        if (roomy.isEmpty()) {
            return layout.nodesByLoad().get(0);
        }
        int fewest = roomy.stream().mapToInt(layout::count).min().orElseThrow();
        return roomy.stream()
                .filter(node -> !hasTooMany(layout.count(node) + 1, fewest))
                .max(Comparator.<N>comparingInt(node -> layout.neighboursOn(node, shard))
                        .thenComparingInt(node -> -layout.count(node)))
                .orElseThrow();
    }

    /**
     * The moves that even the load out, or none if it is even enough or nothing would help.
     *
     * @param recent the shards that have moved lately, and stay unless their node is above the limit
     */
    static <N> List<ShardMove<N>> byLoad(Layout<N> layout, Set<String> recent) {
        return LoadPlanner.plan(layout, recent);
    }

    static <N> int neighboursGained(Layout<N> layout, ShardMove<N> move) {
        return layout.neighboursOn(move.to(), move.shard()) - layout.neighboursOn(move.from(), move.shard());
    }

    /** The next move to a node that has too few shards. The shards in {@code recent} stay. */
    static <N> Optional<ShardMove<N>> byCount(Layout<N> layout, Set<String> recent) {
        return emptiestWithRoom(layout)
                .flatMap(to -> layout.nodes().stream()
                        .filter(from -> hasTooMany(layout.count(from), layout.count(to)))
                        .flatMap(from -> layout.shards(from).stream())
                        .filter(shard -> !recent.contains(shard) && hasRoom(layout, to, shard))
                        .map(shard -> new ShardMove<>(shard, layout.nodeOf(shard), to, Reason.COUNT))
                        .max(Comparator.<ShardMove<N>>comparingInt(move -> layout.neighboursOn(to, move.shard()))
                                .thenComparingInt(move -> layout.count(move.from()))
                                .thenComparingInt(move -> neighboursGained(layout, move))));
    }

    /** The move that brings most neighbours together, if it is worth it. The shards in {@code recent} stay. */
    static <N> Optional<ShardMove<N>> byNeighbours(Layout<N> layout, Set<String> recent) {
        int fewest = emptiestWithRoom(layout).map(layout::count).orElse(0);
        int most = layout.nodes().stream().mapToInt(layout::count).max().orElseThrow();
        return layout.nodes().stream()
                .filter(from -> layout.count(from) >= MIN_SHARDS_TO_TIDY && !hasTooMany(most, layout.count(from) - 1))
                .flatMap(from -> layout.shards(from).stream())
                .filter(shard -> !recent.contains(shard))
                .flatMap(shard -> layout.nodesAround(shard)
                        .map(to -> new ShardMove<>(shard, layout.nodeOf(shard), to, Reason.NEIGHBOURS)))
                .filter(move -> !move.to().equals(move.from())
                        && hasRoom(layout, move.to(), move.shard())
                        && !hasTooMany(layout.count(move.to()) + 1, Math.min(fewest, layout.count(move.from()) - 1))
                        && neighboursGained(layout, move) >= MIN_NEIGHBOURS_GAINED)
                .max(Comparator.comparingInt(move -> neighboursGained(layout, move)));
    }

    private static <N> Optional<N> emptiestWithRoom(Layout<N> layout) {
        return layout.nodes().stream()
                .filter(node -> layout.load(node) <= LoadPlanner.room(layout))
                .min(Comparator.comparingInt(layout::count));
    }

    private static <N> boolean hasRoom(Layout<N> layout, N node, String shard) {
        return layout.loadWith(node, shard) <= LoadPlanner.room(layout);
    }

    private static boolean hasTooMany(int shards, int shardsOfAnother) {
        return shards - 1 > shardsOfAnother * IMBALANCE;
    }
}
