package dev.plesio.server.cluster.membership;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.cluster.membership.DowningSimulation.Node;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** Each test holds for every seed, which chooses the timings. {@code -Dplesio.downing-seeds} tries more. */
class DowningTest {
    private static final int SEEDS = Integer.getInteger("plesio.downing-seeds", 40);
    private static final long SETTLE_MS = 20_000;

    @Test
    void partitionCostsTheLoneNodeHoweverSlowTheStoreIs() {
        forEachSeed(3, (cluster, nodes) -> {
            troubleStore(cluster);
            cluster.isolate(nodes.subList(0, 1));

            assertThat(settle(cluster)).containsExactlyInAnyOrder(nodes.get(1), nodes.get(2));
        });
    }

    @Test
    void partitionThatHealsAtAnyMomentCostsAtMostTheLoneNode() {
        forEachSeed(3, (cluster, nodes) -> {
            troubleStore(cluster);
            cluster.isolate(nodes.subList(0, 1));
            cluster.after(cluster.between(500, 7_000), () -> cluster.heal(300));

            assertThat(settle(cluster)).contains(nodes.get(1), nodes.get(2));
        });
    }

    @Test
    void loneNodeThatHearsOneNodeAgainWaitsForTheOther() {
        forEachSeed(3, (cluster, nodes) -> {
            nodes.subList(1, 3).forEach(node -> node.fencingDelayMs = 8_000);
            cluster.isolate(nodes.subList(0, 1));
            cluster.after(cluster.between(2_000, 4_000), () -> cluster.heal(400));

            assertThat(settle(cluster)).contains(nodes.get(1), nodes.get(2));
        });
    }

    @Test
    void partitionWhoseLinksComeBackSecondsApartCostsAtMostOneNode() {
        forEachSeed(3, (cluster, nodes) -> {
            troubleStore(cluster);
            cluster.isolate(nodes.subList(0, 1));
            cluster.after(cluster.between(0, 4_000), () -> cluster.heal(4_000));

            assertThat(settle(cluster)).hasSizeGreaterThanOrEqualTo(2);
        });
    }

    @Test
    void fencingThatReachesTheStoreAfterAnotherCostsNoSecondNode() {
        forEachSeed(3, (cluster, nodes) -> {
            nodes.forEach(node -> node.fencingDelayMs = cluster.between(0, 8_000));
            cluster.isolate(nodes.subList(0, 1));
            cluster.after(cluster.between(2_000, 4_000), () -> {
                cluster.unblock(nodes.get(0), nodes.get(2));
                cluster.unblock(nodes.get(2), nodes.get(0));
            });

            assertThat(settle(cluster)).hasSize(2);
        });
    }

    @Test
    void cutLinkCostsAtMostOneOfItsEnds() {
        forEachSeed(3, (cluster, nodes) -> {
            troubleStore(cluster);
            cluster.block(nodes.get(0), nodes.get(1));
            if (cluster.random.nextBoolean()) {
                cluster.block(nodes.get(1), nodes.get(0));
            }
            if (cluster.random.nextBoolean()) {
                cluster.after(cluster.between(500, 7_000), () -> cluster.heal(2_000));
            }

            assertThat(settle(cluster)).hasSizeGreaterThanOrEqualTo(2).contains(nodes.get(2));
        });
    }

    @Test
    void nodeThatFreezesWhileItIsCutOffEvictsNobodyWhenItWakes() {
        forEachSeed(3, (cluster, nodes) -> {
            troubleStore(cluster);
            cluster.isolate(nodes.subList(0, 1));
            cluster.after(cluster.between(0, 4_000), () -> nodes.get(0).freeze(cluster.between(0, 6_000)));
            cluster.after(cluster.between(500, 10_000), () -> cluster.heal(0));

            assertThat(settle(cluster)).contains(nodes.get(1), nodes.get(2));
        });
    }

    @Test
    void partitionOfUpTo1800MsCostsNothing() {
        forEachSeed(3, (cluster, nodes) -> {
            cluster.isolate(nodes.subList(0, 1));
            cluster.after(cluster.between(0, 1_800), () -> cluster.heal(0));

            assertThat(settle(cluster)).hasSize(3);
        });
    }

    @Test
    void ofTwoNodesThatAreCutApartOneLives() {
        forEachSeed(2, (cluster, nodes) -> {
            troubleStore(cluster);
            cluster.isolate(nodes.subList(0, 1));

            assertThat(settle(cluster)).hasSize(1);
        });
    }

    @Test
    void nodesOutliveTheCrashOfAnyNumberOfOthers() {
        for (int size : new int[] {2, 3, 5}) {
            forEachSeed(size, (cluster, nodes) -> {
                int crashes = cluster.between(1, size - 1);
                for (Node node : nodes.subList(0, crashes)) {
                    cluster.after(cluster.between(0, 1_000), () -> node.running = false);
                }

                assertThat(settle(cluster)).containsExactlyInAnyOrderElementsOf(nodes.subList(crashes, size));
            });
        }
    }

    @Test
    void largerSideOfFiveNodesLives() {
        forEachSeed(5, (cluster, nodes) -> {
            troubleStore(cluster);
            cluster.isolate(nodes.subList(0, 2));

            assertThat(settle(cluster)).containsExactlyInAnyOrderElementsOf(nodes.subList(2, 5));
        });
    }

    @Test
    void whateverLinksAreCutSomeNodesLiveAndReachEachOther() {
        for (int size : new int[] {3, 5}) {
            forEachSeed(size, (cluster, nodes) -> {
                for (int cuts = cluster.between(1, 3 * size); cuts > 0; cuts--) {
                    Node one = nodes.get(cluster.random.nextInt(size));
                    Node other = nodes.get(cluster.random.nextInt(size));
                    if (one != other) {
                        cluster.after(cluster.between(0, 3_000), () -> cluster.block(one, other));
                    }
                }

                assertThat(settle(cluster)).isNotEmpty();
            });
        }
    }

    @Test
    void nodeThatIsCutOffFromTheStoreTooStops() {
        forEachSeed(3, (cluster, nodes) -> {
            cluster.isolate(nodes.subList(0, 1));
            nodes.get(0).reachesStore = false;

            assertThat(settle(cluster)).containsExactlyInAnyOrder(nodes.get(1), nodes.get(2));
        });
    }

    @Test
    void nodesThatAreStillJoiningOutvoteNoMember() {
        forEachSeed(3, (cluster, nodes) -> {
            nodes.subList(1, 3).forEach(Node::demote);
            cluster.isolate(nodes.subList(0, 1));

            assertThat(settle(cluster)).containsExactly(nodes.get(0));
        });
    }

    @Test
    void killedNodesAreDownedBeforeAnyFailureDetectorSuspectsThem() {
        for (int size : new int[] {2, 3, 5}) {
            forEachSeed(size, (cluster, nodes) -> {
                int kills = cluster.between(1, size - 1);
                nodes.subList(0, kills).forEach(Node::kill);

                cluster.run(500);

                assertThat(cluster.isSettled()).isTrue();
                assertThat(settle(cluster)).containsExactlyInAnyOrderElementsOf(nodes.subList(kills, size));
            });
        }
    }

    @Test
    void nodeThatIsKilledWhileTheStoreRestartsCostsNoOther() {
        forEachSeed(3, (cluster, nodes) -> {
            cluster.after(cluster.between(0, 2_000), () -> cluster.restartStore(cluster.between(0, 5_000)));
            cluster.after(cluster.between(0, 4_000), nodes.get(0)::kill);

            assertThat(settle(cluster)).containsExactlyInAnyOrder(nodes.get(1), nodes.get(2));
        });
    }

    @Test
    void freeLocksAloneCostNothingThoughNodesPause() {
        forEachSeed(3, (cluster, nodes) -> {
            cluster.restartStore(cluster.between(0, 3_000));
            nodes.forEach(node -> cluster.after(cluster.between(0, 8_000), () -> node.freeze(cluster.between(0, 900))));

            assertThat(settle(cluster)).hasSize(3);
        });
    }

    @Test
    void refusingPortsAloneCostNothingThoughNodesPause() {
        forEachSeed(3, (cluster, nodes) -> {
            troubleStore(cluster);
            for (Node node : nodes) {
                node.rejects = true;
                cluster.after(cluster.between(0, 8_000), () -> node.freeze(cluster.between(0, 900)));
            }

            assertThat(settle(cluster)).hasSize(3);
        });
    }

    @Test
    void partitionByAFirewallThatRejectsCostsTheLoneNode() {
        forEachSeed(3, (cluster, nodes) -> {
            troubleStore(cluster);
            cluster.isolate(nodes.subList(0, 1));
            nodes.forEach(node -> node.rejects = true);

            assertThat(settle(cluster)).containsExactlyInAnyOrder(nodes.get(1), nodes.get(2));
        });
    }

    @Test
    void falseProofOfEveryNodesDeathLeavesOneCluster() {
        forEachSeed(3, (cluster, nodes) -> {
            nodes.forEach(node -> node.rejects = true);
            cluster.restartStore(cluster.between(0, 3_000));

            assertThat(settle(cluster)).isNotEmpty();
        });
    }

    @Test
    void killDuringAPartitionLeavesOneCluster() {
        for (int size : new int[] {3, 5}) {
            forEachSeed(size, (cluster, nodes) -> {
                troubleStore(cluster);
                cluster.isolate(nodes.subList(0, size / 2));
                cluster.after(cluster.between(0, 2_000), nodes.get(size - 1)::kill);

                assertThat(settle(cluster)).isNotEmpty();
            });
        }
    }

    @Test
    void pausesOfHalfASecondCostNothingHoweverOftenTheyCome() {
        forEachSeed(3, (cluster, nodes) -> {
            for (Node node : nodes) {
                for (int atMs = 0; atMs < SETTLE_MS; atMs += cluster.between(600, 2_000)) {
                    cluster.after(atMs, () -> node.freeze(500));
                }
            }

            assertThat(settle(cluster)).hasSize(3);
        });
    }

    /** Slows every request, and may make the store unavailable at about the time when the nodes decide. */
    private static void troubleStore(DowningSimulation cluster) {
        cluster.storeDelayMs = cluster.between(0, 1) == 0 ? 5 : cluster.between(5, 800);
        if (cluster.random.nextBoolean()) {
            cluster.after(cluster.between(0, 4_000), () -> cluster.stallStore(cluster.between(0, 7_000)));
        }
    }

    private static Set<Node> settle(DowningSimulation cluster) {
        cluster.run(SETTLE_MS + 20L * cluster.storeDelayMs);
        assertThat(cluster.downedWhileListed).as("downed before it was fenced").isEmpty();
        assertThat(cluster.isSettled())
                .as("settled, with %s", cluster.survivors())
                .isTrue();
        assertThat(cluster.listed()).isEqualTo(cluster.survivors());
        return cluster.survivors();
    }

    private static void forEachSeed(int size, BiConsumer<DowningSimulation, List<Node>> story) {
        for (int seed = 0; seed < SEEDS; seed++) {
            DowningSimulation cluster = new DowningSimulation(seed, size);
            cluster.run(cluster.between(1_000, 2_000));
            try {
                story.accept(cluster, cluster.nodes);
            } catch (AssertionError e) {
                throw new AssertionError("seed " + seed + " with " + size + " nodes: " + e.getMessage(), e);
            }
        }
    }
}
