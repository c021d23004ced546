package dev.plesio.testkit.sim.cluster;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.cluster.placement.Layout;
import dev.plesio.server.cluster.placement.PlacementPlanner;
import dev.plesio.server.cluster.placement.Rebalancer;
import dev.plesio.server.cluster.placement.ShardMove;
import dev.plesio.server.cluster.placement.Shards;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Counts the messages that a walking player causes, on 3 nodes and on 50. Every node has the same number of players and
 * about as many zones, so the world grows with the cluster. The real planner places the zones.
 */
class ScaleTest {
    private static final int PLAYERS_PER_NODE = 12;
    private static final double ZONE_M = 128;
    private static final int COUNTED_S = 4;

    /** Time for the clients to follow their avatars, also those that are next to their node's zones. */
    private static final int FOLLOWING_S = 36;

    /**
     * Messages for each player and second.
     *
     * @param all those within a node and between nodes, and the packets to its client
     * @param replication those among them between zones and the gateways that subscribe to them
     * @param remote those among them that cross the network between nodes
     */
    private record Cost(double all, double replication, double remote) {
        double besidesReplication() {
            return all - replication;
        }
    }

    /** Behind a load balancer, and once the nodes have public URLs. */
    private record Costs(Cost scattered, Cost following) {}

    private static Costs three;
    private static Costs fifty;

    @BeforeAll
    static void count() {
        three = costsOn(3, 5);
        fifty = costsOn(50, 20);
        System.out.println("3 nodes: " + three + "\n50 nodes: " + fifty);
    }

    @Test
    void withPublicUrlsAPlayerCostsAboutAsMuchOnFiftyNodesAsOnThree() {
        assertThat(fifty.following.all).isLessThan(1.25 * three.following.all);
    }

    /** A zone's delta goes to every node that has a client near it, and scattered clients are on more nodes. */
    @Test
    void withoutPublicUrlsOnlyReplicationGrows() {
        assertThat(fifty.scattered.besidesReplication()).isLessThan(1.25 * three.scattered.besidesReplication());
        assertThat(fifty.scattered.replication).isGreaterThan(1.5 * fifty.following.replication);
    }

    private static Costs costsOn(int nodes, int side) {
        List<Costs> costs = new ArrayList<>();
        Setup.DEFAULT.nodes(nodes).with("world.size=" + side * ZONE_M).run(1, sim -> {
            placeZones(sim, nodes, side);
            List<SimPlayer> players = scatterPlayers(sim, nodes * PLAYERS_PER_NODE, side * ZONE_M);
            Cost scattered = costOf(sim, players);

            sim.balanceClients(true);
            sim.run(ofSeconds(FOLLOWING_S));
            costs.add(new Costs(scattered, costOf(sim, players)));

            assertThat(players).allMatch(SimPlayer::isPlaying);
            assertThat(players)
                    .allMatch(player -> player.recorder().corrections().isEmpty());
        });
        return costs.get(0);
    }

    /** The zones wake in random order, and then move for as long as the rebalancer wants. */
    private static void placeZones(Simulation sim, int nodes, int side) {
        List<String> shards = new ArrayList<>(IntStream.range(0, side * side)
                .mapToObj(i -> new ZoneKey(i % side, i / side).toString())
                .toList());
        Collections.shuffle(shards, new Random(sim.random().nextLong()));
        Map<Integer, List<String>> placed = new TreeMap<>();
        IntStream.range(0, nodes).forEach(node -> placed.put(node, new ArrayList<>()));
        for (String shard : shards) {
            placed.get(PlacementPlanner.choose(new Layout<>(placed, Map.of(), Shards::neighbours), shard))
                    .add(shard);
        }
        Rebalancer<Integer> rebalancer = new Rebalancer<>();
        for (long nowMs = 0; nowMs < 120_000; nowMs += 1_000) {
            List<ShardMove<Integer>> due =
                    rebalancer.due(() -> new Layout<>(placed, Map.of(), Shards::neighbours), nowMs);
            rebalancer.began(due, nowMs);
            due.forEach(move -> placed.get(move.from()).remove(move.shard()));
            due.forEach(move -> placed.get(move.to()).add(move.shard()));
        }
        placed.forEach((node, own) -> own.forEach(
                shard -> sim.cluster.move(sim.cluster.zones, ZoneKey.parse(shard), sim.cluster.node(node))));
    }

    private static List<SimPlayer> scatterPlayers(Simulation sim, int count, double sideM) {
        List<SimPlayer> players = IntStream.range(0, count)
                .mapToObj(i -> sim.connect(
                        "player" + i,
                        Vec3.of(
                                sim.random().nextDouble(1, sideM - 1),
                                sim.random().nextDouble(1, sideM - 1))))
                .toList();
        sim.run(ofSeconds(2));
        for (SimPlayer player : players) {
            player.link().setReconnectAllowed(true);
            player.roam(10);
        }
        sim.run(ofSeconds(2));
        return players;
    }

    private static Cost costOf(Simulation sim, List<SimPlayer> players) {
        long[] all = {0};
        long[] replication = {0};
        long[] remote = {0};
        sim.lose(message -> {
            all[0]++;
            replication[0] += message instanceof ToReplica || message instanceof ToZone.Subscribe ? 1 : 0;
            return false;
        });
        sim.tap((message, bytes) -> remote[0]++);
        players.forEach(player -> player.link().alterDown(packet -> {
            all[0]++;
            return packet;
        }));
        sim.run(ofSeconds(COUNTED_S));
        double playerSeconds = players.size() * COUNTED_S;
        return new Cost(all[0] / playerSeconds, replication[0] / playerSeconds, remote[0] / playerSeconds);
    }
}
