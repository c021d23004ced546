package dev.plesio.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.client.Client;
import dev.plesio.game.Game;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.http.RawHttp;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TwoNodesTest {
    @Test
    void clientsOfDifferentNodesSeeEachOtherAndAWalkerCrossesBetweenTheNodes() throws Exception {
        Vec3 west = Vec3.of(122, 64);
        Vec3 east = Vec3.of(134, 64);
        try (Node first = Nodes.start();
                Node second = Nodes.start("cluster.join=" + first.clusterAddress());
                TestClients testClients = new TestClients()) {
            Client walker = testClients.enter(first, "walker", west);
            Client subscriber = testClients.enter(second, "watcher", Vec3.of(128, 66));
            testClients.playUntil(
                    "they see each other",
                    () -> TestClients.sees(walker, subscriber) && TestClients.sees(subscriber, walker));

            testClients.walk(walker, east, subscriber);
            testClients.walk(walker, west, subscriber);

            // Only the sender counts a hand-off, so a count on both shows that the border is between the nodes.
            testClients.playUntil(
                    "each node has handed the walker over",
                    () -> Nodes.counter(first, "handoffs") > 0 && Nodes.counter(second, "handoffs") > 0);
            assertThat(List.of(first, second))
                    .allSatisfy(node -> assertThat(node.status().members()).hasSize(2));

            String both = "{\"play_urls\":[\"" + second.playUrl() + "\",\"" + first.playUrl() + "\"]}";
            testClients.playUntil(
                    "a page would learn of both nodes",
                    () -> fetch(second, "/nodes").contains(both));
            assertThat(fetch(second, "/")).contains("connect-src 'self' ws://127.0.0.1:*\r\n");
        }
    }

    @Test
    void playGoesOnWhenTheOldestNodeStops() throws Exception {
        Node first = Nodes.start();
        try (first;
                Node second = Nodes.start("cluster.join=" + first.clusterAddress());
                TestClients testClients = new TestClients()) {
            Client walker = testClients.enter(second, "walker", Vec3.of(122, 64));
            testClients.enter(second, "bystander", Vec3.of(134, 64));

            first.close();

            testClients.walk(walker, Vec3.of(130, 64), testClients.enter(second, "newcomer", Vec3.of(130, 66)));
            assertThat(second.status().members())
                    .containsExactly(second.clusterAddress().toString());
        }
    }

    @Test
    void versionMustFitEveryNodeAndARefusedNodeRunsItsStopHooks() throws Exception {
        List<String> events = new CopyOnWriteArrayList<>();
        Game outdated = rules -> {
            rules.onNodeStart(() -> events.add("start"));
            rules.onNodeStop(() -> events.add("stop"));
        };
        try (Node first = Nodes.bind(rules -> rules.version(2, 1))) {
            first.join();
            String join = "cluster.join=" + first.clusterAddress();
            try (Node second = Nodes.bind(rules -> rules.version(3, 2), join);
                    Node third = Nodes.bind(outdated, join)) {
                second.join();

                assertThatThrownBy(third::join)
                        .hasMessageContaining("version 1 of simulated, but the cluster has version 3");
                assertThat(events).containsExactly("start", "stop");
            }
        }
    }

    @Test
    void nodeThatDiffersIsRefusedWithTheDifferenceAndTheClusterPlaysOn(@TempDir Path folder) throws Exception {
        String header = "type octile\nheight 2\nwidth 3\nmap\n";
        String map = "world.map=" + Files.writeString(folder.resolve("yard.map"), header + "...\n.@.\n");
        String otherMap = "world.map=" + Files.writeString(folder.resolve("other.map"), header + "...\n..@\n");
        try (Node first = Nodes.start(map);
                TestClients testClients = new TestClients()) {
            String join = "cluster.join=" + first.clusterAddress();

            assertThatThrownBy(() -> Nodes.start(join, map, "world.max-speed=8").close())
                    .isInstanceOf(StartException.class)
                    .hasMessage(
                            "cannot join: this node has world.max-speed = 8.0, but the cluster has world.max-speed = 6.0");
            assertThatThrownBy(() -> Nodes.start(join, otherMap).close())
                    .isInstanceOf(StartException.class)
                    .hasMessageMatching(
                            "cannot join: this node has the map main of 3 x 2 .* checksum \\w+, but the cluster has the map main .*");

            Client walker = testClients.enter(first, "walker", Vec3.of(0.5, 0.5));
            testClients.walk(walker, Vec3.of(2.5, 0.5), testClients.enter(first, "watcher", Vec3.of(0.5, 1.5)));
        }
    }

    private static String fetch(Node node, String path) {
        try {
            return RawHttp.exchange(node.playUrl().getPort(), "GET " + path, "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
