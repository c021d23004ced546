package dev.plesio.server.cluster.placement;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlacementPlannerTest {
    @Test
    void onePlanBalancesAWorldWithTownsAndTheNextIsEmpty() {
        forSeeds(200, random -> {
            ModelCluster cluster = new ModelCluster(random.nextInt(2, 9), random.nextInt(5, 10), random);
            cluster.shards.forEach(shard -> cluster.loads.put(shard, random.nextDouble(0.005)));
            int towns = random.nextInt(1, cluster.nodes.size());
            cluster.nodes.get(0).stream()
                    .limit(towns)
                    .forEach(town -> cluster.loads.put(town, random.nextDouble(0.05, 0.9)));

            List<ShardMove<Integer>> plan = PlacementPlanner.byLoad(cluster.layout(), Set.of());
            cluster.apply(plan);

            assertThat(plan).extracting(ShardMove::shard).doesNotHaveDuplicates();
            assertThat(cluster.isBalanced()).isTrue();
            assertThat(PlacementPlanner.byLoad(cluster.layout(), Set.of())).isEmpty();
        });
    }

    @Test
    void fewLargeZonesAreBalancedWheneverBruteForceFindsAWayWithSomeRoom() {
        int[] solvable = {0};
        forSeeds(500, random -> {
            double[] loads = random.doubles(random.nextInt(3, 8), 0.05, 0.3).toArray();
            ModelCluster cluster =
                    clusterWith(3, loads, random.ints(loads.length, 0, 3).toArray());

            cluster.settle();

            if (lowestPeak(loads, 0, new double[3]) <= 1.2 * cluster.layout().meanLoad()) {
                solvable[0]++;
                assertThat(cluster.isBalanced()).isTrue();
            }
        });
        assertThat(solvable[0]).isGreaterThan(250);
    }

    @Test
    void movesComeToAnEndWhateverTheLoadsAndNeverRaiseThePeak() {
        forSeeds(100, random -> {
            ModelCluster cluster = new ModelCluster(random.nextInt(2, 7), random.nextInt(2, 9), random);
            cluster.shards.forEach(shard -> cluster.loads.put(shard, 0.3 * Math.pow(random.nextDouble(), 8)));
            cluster.addNode();
            double before = peak(cluster);

            cluster.settle();

            assertThat(peak(cluster)).isLessThanOrEqualTo(Math.max(before, LoadPlanner.room(cluster.layout())) + 1e-9);
        });
    }

    @Test
    void zonesAreExchangedIfNoSingleMoveHelps() {
        ModelCluster cluster =
                clusterWith(3, new double[] {0.5, 0.5, 0.3, 0.3, 0.3, 0.3}, new int[] {0, 0, 1, 1, 2, 2});

        assertThat(cluster.settle()).hasSize(2);
        assertThat(cluster.isBalanced()).isTrue();
    }

    @Test
    void fourLikeZonesOnThreeNodesStayWhereTheyAre() {
        assertThat(clusterWith(3, new double[] {0.23, 0.23, 0.17, 0.2}, new int[] {0, 0, 1, 2})
                        .settle())
                .isEmpty();
    }

    @Test
    void nearlyIdleClusterIsLeftAlone() {
        assertThat(clusterWith(2, new double[] {0.002, 0.002, 0, 0}, new int[] {0, 0, 1, 1})
                        .settle())
                .isEmpty();
    }

    @Test
    void shardThatHasJustMovedLeavesOnlyANodeAboveTheLimit() {
        int[] nodes = {0, 0, 1};
        Set<String> recent = Set.of("0,0", "1,0");

        assertThat(PlacementPlanner.byLoad(
                        clusterWith(2, new double[] {0.54, 0.1, 0.36}, nodes).layout(), Set.of()))
                .isNotEmpty();
        assertThat(PlacementPlanner.byLoad(
                        clusterWith(2, new double[] {0.54, 0.1, 0.36}, nodes).layout(), recent))
                .isEmpty();
        assertThat(PlacementPlanner.byLoad(
                        clusterWith(2, new double[] {0.54, 0.16, 0.3}, nodes).layout(), recent))
                .isNotEmpty();
    }

    @Test
    void newShardAvoidsABusyNodeAndOtherwiseJoinsItsNeighbours() {
        Map<String, List<String>> nodes = Map.of("near", List.of("0,0", "0,1"), "far", List.of("8,8", "9,9"));

        assertThat(PlacementPlanner.choose(new Layout<>(nodes, Map.of(), Shards::neighbours), "1,1"))
                .isEqualTo("near");
        assertThat(PlacementPlanner.choose(new Layout<>(nodes, Map.of("0,0", 0.2), Shards::neighbours), "1,1"))
                .isEqualTo("far");
    }

    @Test
    void busyShardOfALostNodeGoesToTheIdlest() {
        Map<String, List<String>> nodes = Map.of("near", List.of("0,0"), "idlest", List.of("8,8", "9,9"));
        Map<String, Double> loads = Map.of("0,0", 0.2, "8,8", 0.1, "1,1", 0.4);

        assertThat(PlacementPlanner.choose(new Layout<>(nodes, loads, Shards::neighbours), "1,1"))
                .isEqualTo("idlest");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 5})
    void idleZonesAreSharedOutAndKeepMoreBordersInsideThanChance(int nodeCount) {
        ModelCluster cluster = new ModelCluster(nodeCount, 12, new Random(1));
        Layout<Integer> layout = cluster.layout();

        int fewest = cluster.nodes.values().stream().mapToInt(List::size).min().orElseThrow();
        assertThat(cluster.nodes.values()).allMatch(shards -> shards.size() <= fewest * 1.34 + 1);
        int inside = cluster.shards.stream()
                .mapToInt(shard -> layout.neighboursOn(layout.nodeOf(shard), shard))
                .sum();
        assertThat(inside / (8.0 * cluster.shards.size())).isGreaterThan(1.0 / nodeCount + 0.15);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 10})
    void newNodeGetsAFairShareEvenOfIdleZones(int oldNodes) {
        ModelCluster cluster = new ModelCluster(oldNodes, 12, new Random(1));
        int added = cluster.addNode();

        cluster.settle();

        assertThat(cluster.nodes.get(added).size()).isGreaterThan((int) (0.7 * 144 / (oldNodes + 1)));
    }

    @Test
    void shardsOfALeavingNodeGoAFewAtATimeAndOnlyIfAnotherStays() {
        List<String> many = IntStream.range(0, 100).mapToObj(Integer::toString).toList();
        Map<String, List<String>> nodes = Map.of("small", List.of("a", "b", "c"), "large", many);

        assertThat(ShardAllocation.nextToLeave(nodes, "small"::equals, 2))
                .extracting(ShardMove::shard)
                .containsExactly("a", "b");
        assertThat(ShardAllocation.nextToLeave(nodes, "large"::equals, 2))
                .extracting(ShardMove::shard)
                .hasSize(10)
                .isSubsetOf(many);
        assertThat(ShardAllocation.nextToLeave(nodes, node -> true, 2)).isEmpty();
    }

    static void forSeeds(int seeds, Consumer<Random> test) {
        for (int seed = 1; seed <= seeds; seed++) {
            try {
                test.accept(new Random(seed * 7_919L));
            } catch (AssertionError e) {
                throw new AssertionError("seed " + seed + ": " + e.getMessage(), e);
            }
        }
    }

    private static ModelCluster clusterWith(int nodeCount, double[] loads, int[] nodes) {
        ModelCluster cluster = new ModelCluster(nodeCount, 0, new Random(1));
        for (int i = 0; i < loads.length; i++) {
            cluster.shards.add(i + ",0");
            cluster.loads.put(i + ",0", loads[i]);
            cluster.nodes.get(nodes[i]).add(i + ",0");
        }
        return cluster;
    }

    private static double peak(ModelCluster cluster) {
        Layout<Integer> layout = cluster.layout();
        return layout.nodes().stream().mapToDouble(layout::load).max().orElseThrow();
    }

    /** Tries every node for every zone. */
    private static double lowestPeak(double[] loads, int next, double[] nodes) {
        if (next == loads.length) {
            return Math.max(nodes[0], Math.max(nodes[1], nodes[2]));
        }
        double lowest = Double.MAX_VALUE;
        for (int node = 0; node < nodes.length; node++) {
            nodes[node] += loads[next];
            lowest = Math.min(lowest, lowestPeak(loads, next + 1, nodes));
            nodes[node] -= loads[next];
        }
        return lowest;
    }
}
