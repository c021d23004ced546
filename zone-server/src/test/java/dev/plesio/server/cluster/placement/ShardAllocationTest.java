package dev.plesio.server.cluster.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.ZoneKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShardAllocationTest {
    private static final int SIDE = 12;

    @Test
    void emptyNodeGetsTheNextShardWhereverItsNeighboursAre() {
        assertThat(ShardAllocation.choose(
                        "new", shard -> List.of("0,0"), Map.of("old", List.of("0,0"), "new", List.of())))
                .isEqualTo("new");
    }

    @Test
    void slightlyFullerNodeWinsOnlyWithMoreNeighbours() {
        Map<String, List<String>> nodes =
                Map.of("fuller", List.of("a", "b", "c", "d"), "emptier", List.of("e", "f", "g"));

        assertThat(ShardAllocation.choose("new", shard -> List.of("a"), nodes)).isEqualTo("fuller");
        assertThat(ShardAllocation.choose("new", shard -> List.of("a", "e"), nodes))
                .isEqualTo("emptier");
        assertThat(ShardAllocation.choose("new", shard -> List.of(), nodes)).isEqualTo("emptier");
    }

    @ParameterizedTest
    @CsvSource({"0, 2500", "8, 2500", "32, 625", "500, 500"})
    void pauseIsLongerWhenThereAreFewShards(int shardsOnEach, long pauseMs) {
        List<String> shards = Collections.nCopies(shardsOnEach, "shard");

        assertThat(ShardAllocation.pauseMs(Map.of("one", shards, "other", shards)))
                .isEqualTo(pauseMs);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 5})
    void blocksWokenInAnyOrderAreSharedOutAndKeepMoreBordersInsideThanChance(int nodeCount) {
        List<String> blocks = new ArrayList<>();
        for (int i = 0; i < SIDE * SIDE; i++) {
            blocks.add(new ZoneKey(i % SIDE, i / SIDE).toString());
        }
        Collections.shuffle(blocks, new Random(1));
        Map<Integer, List<String>> nodes = new TreeMap<>();
        IntStream.range(0, nodeCount).forEach(node -> nodes.put(node, new ArrayList<>()));

        blocks.forEach(block -> nodes.get(ShardAllocation.choose(block, Shards::neighbours, nodes))
                .add(block));

        int fewest = nodes.values().stream().mapToInt(List::size).min().orElseThrow();
        assertThat(nodes.values()).allMatch(shards -> shards.size() <= fewest * 1.34 + 1);
        long inside = nodes.values().stream()
                .flatMap(shards -> shards.stream()
                        .flatMap(block -> Shards.neighbours(block).stream())
                        .filter(shards::contains))
                .count();
        assertThat(inside / (4.0 * SIDE * (SIDE - 1))).isGreaterThan(1.0 / nodeCount + 0.15);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4})
    void newNodeGetsAFairShareAndThenNothingMoves(int oldNodes) {
        Map<Integer, List<String>> nodes = new TreeMap<>();
        IntStream.rangeClosed(0, oldNodes).forEach(node -> nodes.put(node, new ArrayList<>()));
        IntStream.range(0, SIDE * SIDE)
                .forEach(i -> nodes.get(i % oldNodes).add(new ZoneKey(i % SIDE, i / SIDE).toString()));

        for (int round = 0; round < 100; round++) {
            Set<String> moving = ShardAllocation.surplus(nodes, Shards::neighbours);
            nodes.values().forEach(shards -> shards.removeAll(moving));
            moving.forEach(block -> nodes.get(ShardAllocation.choose(block, Shards::neighbours, nodes))
                    .add(block));
        }

        assertThat(ShardAllocation.surplus(nodes, Shards::neighbours)).isEmpty();
        assertThat(nodes.get(oldNodes).size()).isGreaterThan((int) (0.75 * SIDE * SIDE / (oldNodes + 1)));
    }

    @Test
    void shardsOfALeavingNodeGoAFewAtATimeAndOnlyIfAnotherStays() {
        List<String> many = IntStream.range(0, 100).mapToObj(Integer::toString).toList();
        Map<String, List<String>> nodes = Map.of("small", List.of("a", "b", "c"), "large", many);

        assertThat(ShardAllocation.nextToLeave(nodes, "small"::equals, 2))
                .hasSize(2)
                .isSubsetOf("a", "b", "c");
        assertThat(ShardAllocation.nextToLeave(nodes, "large"::equals, 2))
                .hasSize(10)
                .isSubsetOf(many);
        assertThat(ShardAllocation.nextToLeave(nodes, node -> true, 2)).isEmpty();
    }

    @Test
    void shardsOfInstancesAreBalancedSeparately() {
        Map<String, List<String>> nodes =
                Map.of("world", List.of("0,0", "0,1", "1,0"), "dungeons", List.of("0,0@*", "2,0@*", "4,0@*"));

        assertThat(ShardAllocation.surplus(nodes, Shards::neighbours))
                .hasSize(1)
                .isSubsetOf("0,1", "1,0");
        assertThat(ShardAllocation.choose("1,1", Shards::neighbours, nodes)).isEqualTo("dungeons");
    }
}
