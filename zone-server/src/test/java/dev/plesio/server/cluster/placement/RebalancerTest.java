package dev.plesio.server.cluster.placement;

import static dev.plesio.server.cluster.placement.PlacementPlannerTest.forSeeds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RebalancerTest {
    /** A rebalancer that sees the loads as meters show them: each second is off by up to 30%, and the average lags. */
    private static final class Rig {
        final Rebalancer<Integer> rebalancer = new Rebalancer<>();
        final ModelCluster cluster;
        private final Map<String, Double> measured = new HashMap<>();
        private final Random random;
        private long nowMs;

        Rig(int nodes, int side, Random random) {
            this.cluster = new ModelCluster(nodes, side, random);
            this.random = random;
            cluster.shards.forEach(shard -> cluster.loads.put(shard, 0.002));
            cluster.settle();
            measured.putAll(cluster.loads);
            run(10);
        }

        List<ShardMove<Integer>> run(int seconds) {
            List<ShardMove<Integer>> made = new ArrayList<>();
            for (long endMs = nowMs + seconds * 1_000L; nowMs < endMs; nowMs += 500) {
                if (nowMs % 1_000 == 0) {
                    measured.replaceAll((shard, average) ->
                            average + (cluster.loads.get(shard) * random.nextDouble(0.7, 1.3) - average) / 6);
                }
                List<ShardMove<Integer>> due =
                        rebalancer.due(() -> new Layout<>(cluster.nodes, measured, Shards::neighbours), nowMs);
                if (!due.isEmpty()) {
                    rebalancer.began(due, nowMs);
                    cluster.apply(due);
                    made.addAll(due);
                }
            }
            return made;
        }

        void gatherCrowd(int zones, double load) {
            cluster.nodes.get(0).stream().limit(zones).forEach(shard -> cluster.loads.put(shard, load));
        }
    }

    @Test
    void crowdIsBalancedWithinAMinuteAndThenNoShardMovesTwice() {
        forSeeds(25, random -> {
            int nodes = random.nextInt(2, 6);
            Rig rig = new Rig(nodes, 6, random);
            rig.gatherCrowd(random.nextInt(1, nodes + 1), random.nextDouble(0.05, 0.5));

            rig.run(60);
            assertThat(rig.cluster.isBalanced()).isTrue();

            assertThat(rig.run(360)).extracting(ShardMove::shard).doesNotHaveDuplicates();
            assertThat(rig.cluster.isBalanced()).isTrue();
        });
    }

    @Test
    void loadThatCannotBeBalancedMovesNothingBackAndForth() {
        forSeeds(25, random -> {
            Rig rig = new Rig(3, 4, random);
            rig.gatherCrowd(4, 0.2);

            assertThat(rig.run(60)).isNotEmpty();
            assertThat(rig.run(900)).extracting(ShardMove::shard).doesNotHaveDuplicates();
        });
    }

    @Test
    void shortPeakMovesNothing() {
        Rig rig = new Rig(3, 6, new Random(1));
        rig.gatherCrowd(4, 0.008);
        List<ShardMove<Integer>> during = rig.run(2);
        rig.gatherCrowd(4, 0.002);

        assertThat(during).isEmpty();
        assertThat(rig.run(60)).isEmpty();
    }

    @Test
    void hasSettledOnlyOnceANewNodeHasItsShare() {
        Rig rig = new Rig(2, 6, new Random(1));
        int added = rig.cluster.addNode();
        rig.rebalancer.reset();

        rig.run(3);
        assertThat(rig.rebalancer.hasSettled()).isFalse();
        rig.run(40);
        assertThat(rig.rebalancer.hasSettled()).isTrue();
        assertThat(rig.cluster.nodes.get(added)).hasSizeGreaterThanOrEqualTo(9);
    }

    @ParameterizedTest
    @CsvSource({"0, 2500", "16, 2500", "64, 625", "1000, 500"})
    void pauseIsLongerWhenThereAreFewShards(int shards, long pauseMs) {
        assertThat(Rebalancer.pauseMs(shards)).isEqualTo(pauseMs);
    }
}
