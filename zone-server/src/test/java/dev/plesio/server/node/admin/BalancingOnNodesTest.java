package dev.plesio.server.node.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.Empty;
import com.google.protobuf.UInt32Value;
import dev.plesio.client.Client;
import dev.plesio.game.Game;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.node.Node;
import dev.plesio.server.node.Nodes;
import dev.plesio.server.node.TestClients;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BalancingOnNodesTest {
    private static final int PLAYERS = 16;

    /** Each player takes 0.5% of a core in its zone. */
    private static final Game BUSY = rules -> {
        rules.onJoin((zone, player) -> player.after(Duration.ZERO, Empty.getDefaultInstance()));
        rules.players(UInt32Value.class).on(Empty.class, (zone, player, timer) -> {
            ThreadMXBean threads = ManagementFactory.getThreadMXBean();
            long endNs = threads.getCurrentThreadCpuTime() + 1_000_000;
            while (threads.getCurrentThreadCpuTime() < endNs) {
                Thread.onSpinWait();
            }
            player.after(Duration.ofMillis(200), timer);
        });
    };

    @Test
    void newNodeTakesOneOfTwoBusyZonesAndSomeClients() throws Exception {
        try (Node first = Nodes.bind(BUSY);
                TestClients testClients = new TestClients()) {
            first.join();
            AdminClient admin = new AdminClient(first, "");
            List<Client> clients = IntStream.range(0, PLAYERS)
                    .mapToObj(i -> testClients.enter(first, "player" + i, Vec3.of(i % 2 == 0 ? 60 : 200, 60)))
                    .toList();
            testClients.playUntil(
                    "a lone node has its share", () -> admin.ask("/balanced").status() == 200);

            try (Node second = Nodes.bind(BUSY, "cluster.join=" + first.clusterAddress())) {
                second.join();
                assertThat(new AdminClient(second, "").ask("/balanced").status())
                        .isEqualTo(503);

                testClients.playUntil(
                        "each node has a busy zone, and clients",
                        () -> admin.get("/api/nodes")
                                        .get("nodes")
                                        .valueStream()
                                        .filter(node -> node.get("load").asDouble() > 0.005
                                                && node.get("players_connected").asInt() >= 6)
                                        .count()
                                == 2);

                List<JsonNode> moves = admin.get("/api/nodes").findValues("moves").stream()
                        .flatMap(JsonNode::valueStream)
                        .toList();
                assertThat(moves).anySatisfy(move -> {
                    assertThat(move.get("reason").asText()).isEqualTo("load");
                    assertThat(move.get("from").asText())
                            .isEqualTo(first.clusterAddress().toString());
                    assertThat(move.get("to").asText())
                            .isEqualTo(second.clusterAddress().toString());
                });
                assertThat(admin.ask("/metrics").text())
                        .containsPattern("plesio_zone_moves_total\\{reason=\"load\"} [1-9]");
                assertThat(Nodes.counter(first, "broken_moves")).isZero();
                assertThat(clients).allMatch(client -> client.disconnectCause().isEmpty());
            }
        }
    }
}
