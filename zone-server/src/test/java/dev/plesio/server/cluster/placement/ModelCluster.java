package dev.plesio.server.cluster.placement;

import dev.plesio.protocol.terrain.ZoneKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Nodes with the shards of a square map, which were placed as they woke, in random order. No shard has a load at first. */
final class ModelCluster {
    final Map<Integer, List<String>> nodes = new TreeMap<>();
    final Map<String, Double> loads = new HashMap<>();
    final List<String> shards;

    ModelCluster(int nodeCount, int side, Random random) {
        IntStream.range(0, nodeCount).forEach(node -> addNode());
        shards = new ArrayList<>(IntStream.range(0, side * side)
                .mapToObj(i -> new ZoneKey(i % side, i / side).toString())
                .toList());
        Collections.shuffle(shards, random);
        shards.forEach(
                shard -> nodes.get(PlacementPlanner.choose(layout(), shard)).add(shard));
    }

    int addNode() {
        nodes.put(nodes.size(), new ArrayList<>());
        return nodes.size() - 1;
    }

    Layout<Integer> layout() {
        return new Layout<>(nodes, loads, Shards::neighbours);
    }

    void apply(List<ShardMove<Integer>> moves) {
        for (ShardMove<Integer> move : moves) {
            if (!nodes.get(move.from()).remove(move.shard())) {
                throw new AssertionError(move + " takes a shard from a node that lacks it");
            }
            nodes.get(move.to()).add(move.shard());
        }
    }

    /** Makes every move that the planner asks for, and returns them. Fails if it does not stop asking. */
    List<ShardMove<Integer>> settle() {
        List<ShardMove<Integer>> made = new ArrayList<>();
        while (made.size() <= 3 * shards.size()) {
            List<ShardMove<Integer>> next = PlacementPlanner.byLoad(layout(), Set.of());
            if (next.isEmpty()) {
                next =
                        PlacementPlanner.byCount(layout(), Set.of())
                                .or(() -> PlacementPlanner.byNeighbours(layout(), Set.of()))
                                .stream()
                                .toList();
            }
            if (next.isEmpty()) {
                return made;
            }
            apply(next);
            made.addAll(next);
        }
        throw new AssertionError("shards keep moving");
    }

    /** Whether each node is within 1.3 times the mean, or has one busy shard and next to nothing else. */
    boolean isBalanced() {
        double mean = loads.values().stream().mapToDouble(load -> load).sum() / nodes.size();
        return nodes.values().stream()
                .map(own -> own.stream()
                        .mapToDouble(shard -> loads.getOrDefault(shard, 0.0))
                        .summaryStatistics())
                .allMatch(own -> own.getSum() <= 1.3 * mean || own.getSum() - own.getMax() <= 0.05 * mean);
    }
}
