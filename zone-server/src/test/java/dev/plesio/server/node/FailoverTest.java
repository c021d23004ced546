package dev.plesio.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.plesio.client.Client;
import dev.plesio.client.Disconnect;
import dev.plesio.client.Listener;
import dev.plesio.client.Login;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.settings.StoreSettings;
import dev.plesio.server.sql.fencing.FencingTable;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real nodes and the fencing table in their store. {@code plesio chaos} covers killed, frozen and cut-off processes.
 */
class FailoverTest {
    private static final Vec3 WEST = Vec3.of(122, 64);
    private static final Vec3 EAST = Vec3.of(134, 64);

    @Test
    void fencedNodeSendsItsClientsAwayAndStopsByItself(@TempDir Path data) throws Exception {
        List<Disconnect> interruptions = new ArrayList<>();
        try (Node node = Nodes.start("store.data=" + data);
                TestClients testClients = new TestClients()) {
            testClients.enter(List.of(node.playUrl()), Login.guest("ann"), new Listener() {
                @Override
                public void onInterrupted(Disconnect cause) {
                    interruptions.add(cause);
                }
            });
            try (FencingTable usurper = FencingTable.register(
                    new StoreSettings("", "", "", data, 1, new StoreSettings.Previous("", 0)),
                    1,
                    node.clusterAddress().toString())) {
                testClients.playUntil("the client is sent away", () -> !interruptions.isEmpty());

                assertThat(interruptions.get(0).toString()).contains("the node is stopping");
                assertThat(node.awaitEnd()).isFalse();
                assertThat(usurper.foundCluster(false).founded()).isTrue();
            }
        }
    }

    @Test
    void nodeThatIsEvictedWhileItJoinsSaysSo(@TempDir Path data) throws Exception {
        try (ServerSocket silentSeed = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Node node = Nodes.bind("store.data=" + data, "cluster.join=127.0.0.1:" + silentSeed.getLocalPort());
                FencingTable member = FencingTable.register(
                        new StoreSettings("", "", "", data, 1, new StoreSettings.Previous("", 0)), 1, "elsewhere:1")) {
            FutureTask<Throwable> joining = new FutureTask<>(() -> catchThrowable(node::join));
            new Thread(joining).start();
            List<FencingTable.Entry> listed = await().atMost(Duration.ofMinutes(1))
                    .until(() -> member.probe(List.of()), entries -> entries.size() == 2);

            member.fence(listed.stream()
                    .map(FencingTable.Entry::uid)
                    .filter(uid -> uid != 1)
                    .toList());

            assertThat(joining.get())
                    .isInstanceOf(StartException.class)
                    .hasMessageContainingAll("evicted this node while it was joining", "cluster.allowed-pause");
        }
    }

    @Test
    void nodeWithoutAJoinListJoinsTheClusterThatItsStoreHas(@TempDir Path data) throws Exception {
        try (Node first = Nodes.start("store.data=" + data);
                Node second = Nodes.start("store.data=" + data)) {
            assertThat(second.status().members())
                    .contains(first.clusterAddress().toString())
                    .hasSize(2);
        }
    }

    @Test
    void newNodeTakesItsShareIntactAndTheOldOneThenHandsOverTheRest() throws Exception {
        Node first = Nodes.start();
        try (first;
                TestClients testClients = new TestClients()) {
            testClients.enter(first, "west", WEST);
            testClients.enter(first, "east", EAST);
            try (Node second = Nodes.start("cluster.join=" + first.clusterAddress())) {
                testClients.playUntil(
                        "zones have moved",
                        () -> second.status().zones() > 0 && Nodes.counter(second, "whole_moves") > 0);
                Client walker = testClients.enter(second, "walker", WEST);
                Client subscriber = testClients.enter(second, "watcher", Vec3.of(128, 66));
                testClients.walk(walker, EAST, subscriber);
                long moved = Nodes.counter(second, "whole_moves");

                first.close();
                testClients.walk(walker, WEST, subscriber);

                assertThat(Nodes.counter(second, "whole_moves")).isGreaterThan(moved);
            }
        }
    }
}
