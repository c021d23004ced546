package dev.plesio.server.cluster.placement;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Which node has which shards of one type, and the load that follows from it. A load is in cores.
 *
 * @param <N> whatever names a node
 */
public final class Layout<N> {
    private final Map<N, Set<String>> shardsByNode = new LinkedHashMap<>();
    private final Map<String, N> nodeByShard = new HashMap<>();
    private final Map<N, Double> loadByNode = new HashMap<>();
    private final Map<String, Double> loadByShard;
    private final Function<String, List<String>> neighbours;
    private final double meanLoad;

    /**
     * Copies the placement, which must have a node.
     *
     * @param loadByShard may lack the shards that have no load
     */
    public Layout(
            Map<N, ? extends Collection<String>> placed,
            Map<String, Double> loadByShard,
            Function<String, List<String>> neighbours) {
        this.loadByShard = loadByShard;
        this.neighbours = neighbours;
        placed.forEach((node, shards) -> {
            shardsByNode.put(node, new LinkedHashSet<>(shards));
            shards.forEach(shard -> nodeByShard.put(shard, node));
            loadByNode.put(node, shards.stream().mapToDouble(this::shardLoad).sum());
        });
        this.meanLoad = nodes().stream().mapToDouble(this::load).average().orElseThrow();
    }

    Layout<N> copy() {
        return new Layout<>(shardsByNode, loadByShard, neighbours);
    }

    Set<N> nodes() {
        return shardsByNode.keySet();
    }

    List<N> nodesByLoad() {
        return nodes().stream().sorted(Comparator.comparingDouble(this::load)).toList();
    }

    Set<String> shards(N node) {
        return Objects.requireNonNull(shardsByNode.get(node));
    }

    int count(N node) {
        return shards(node).size();
    }

    N nodeOf(String shard) {
        return Objects.requireNonNull(nodeByShard.get(shard));
    }

    double shardLoad(String shard) {
        return loadByShard.getOrDefault(shard, 0.0);
    }

    double load(N node) {
        return Objects.requireNonNull(loadByNode.get(node));
    }

    double loadWith(N node, String shard) {
        return load(node) + shardLoad(shard);
    }

    /** What a node would be rid of, if it kept only its busiest shard. */
    double loadBesidesBusiest(N node) {
        return load(node)
                - shards(node).stream().mapToDouble(this::shardLoad).max().orElse(0);
    }

    double meanLoad() {
        return meanLoad;
    }

    /** How many of a shard's neighbours a node has. */
    int neighboursOn(N node, String shard) {
        return (int)
                neighbours.apply(shard).stream().filter(shards(node)::contains).count();
    }

    /** The nodes that have a neighbour of a shard. */
    Stream<N> nodesAround(String shard) {
        return neighbours.apply(shard).stream()
                .map(nodeByShard::get)
                .filter(Objects::nonNull)
                .distinct();
    }

    void apply(ShardMove<N> move) {
        shards(move.from()).remove(move.shard());
        shards(move.to()).add(move.shard());
        nodeByShard.put(move.shard(), move.to());
        loadByNode.merge(move.from(), -shardLoad(move.shard()), Double::sum);
        loadByNode.merge(move.to(), shardLoad(move.shard()), Double::sum);
    }
}
