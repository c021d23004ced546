package dev.plesio.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Client;
import dev.plesio.client.Login;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.sql.StoreRig;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StopWithoutStoreTest {
    private static final Vec3 START = Vec3.of(60, 60);
    private static final Vec3 LOGOUT = Vec3.of(62, 60);
    private static final Vec3 LAST = Vec3.of(60, 62);
    private static final String RARE_SAVES = "store.save-interval=10m";

    /**
     * All begins on the first node, and the second has a disk of its own. So it has the leaver's save only from the
     * first, and takes the stayer over without ever reading a save.
     */
    @Test
    void nodesThatStopInTurnWhileTheDatabaseIsUnavailableLoseNothing(@TempDir Path folder) throws Exception {
        StoreRig storeRig = StoreRig.Kind.POSTGRESQL.in(folder);
        String ownDisk = "store.data=" + folder;
        Node first = Nodes.start(storeRig.assignment(), RARE_SAVES);
        Node second = Nodes.bind(storeRig.assignment(), RARE_SAVES, ownDisk, "cluster.join=" + first.clusterAddress());
        try (first;
                TestClients testClients = new TestClients();
                second) {
            Client leaver = testClients.enter(first, "leaver", START);
            testClients.enter(first, "stayer", START);
            second.join();
            Client stayer = testClients.enter(second, Login.guest("stayer"));
            Client subscriber = testClients.enter(second, "watcher", START);

            storeRig.makeUnavailable();
            testClients.playUntil(
                    "the node is not ready", () -> !second.status().ready());
            testClients.walk(leaver, LOGOUT, subscriber);
            leaver.close();
            testClients.playUntil(
                    "the leaver has left", () -> subscriber.replicas().size() == 1);
            CompletableFuture<Void> stop = CompletableFuture.runAsync(first::close, task -> new Thread(task).start());
            testClients.playUntil("the first node has stopped", stop::isDone);
            testClients.walk(stayer, LAST, subscriber);
        }
        assertThat(List.of(first.loss(), second.loss())).containsOnly(Optional.empty());
        storeRig.makeAvailable();

        try (Node node = Nodes.start(storeRig.assignment(), ownDisk);
                TestClients testClients = new TestClients()) {
            assertThat(placeOf(testClients.enter(node, Login.guest("leaver"))).distanceTo(LOGOUT))
                    .isLessThan(0.5);
            assertThat(placeOf(testClients.enter(node, Login.guest("stayer"))).distanceTo(LAST))
                    .isLessThan(0.5);
        }
    }

    private static Vec3 placeOf(Client client) {
        return client.avatar().orElseThrow().position();
    }
}
