package dev.plesio.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Client;
import dev.plesio.client.Login;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.sql.Site;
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
     * All begins on the first node, and the second has a disk of its own. So it has the leaver's save only from the first,
     * and takes the stayer over without ever reading a save.
     */
    @Test
    void nodesThatStopInTurnWhileTheStoreIsAwayLoseNothing(@TempDir Path folder) throws Exception {
        Site site = Site.Kind.POSTGRESQL.in(folder);
        String ownDisk = "store.data=" + folder;
        Node first = Nodes.start(site.assignment(), RARE_SAVES);
        Node second = Nodes.bind(site.assignment(), RARE_SAVES, ownDisk, "cluster.join=" + first.clusterAddress());
        try (first;
                Party party = new Party();
                second) {
            Client leaver = party.enter(first, "leaver", START);
            party.enter(first, "stayer", START);
            second.join();
            Client stayer = party.enter(second, Login.guest("stayer"));
            Client watcher = party.enter(second, "watcher", START);

            site.takeAway();
            party.playUntil("the node is not ready", () -> !second.status().ready());
            party.walk(leaver, LOGOUT, watcher);
            leaver.close();
            party.playUntil("the leaver has left", () -> watcher.replicas().size() == 1);
            CompletableFuture<Void> stop = CompletableFuture.runAsync(first::close, task -> new Thread(task).start());
            party.playUntil("the first node has stopped", stop::isDone);
            party.walk(stayer, LAST, watcher);
        }
        assertThat(List.of(first.loss(), second.loss())).containsOnly(Optional.empty());
        site.bringBack();

        try (Node node = Nodes.start(site.assignment(), ownDisk);
                Party party = new Party()) {
            assertThat(placeOf(party.enter(node, Login.guest("leaver"))).distanceTo(LOGOUT))
                    .isLessThan(0.5);
            assertThat(placeOf(party.enter(node, Login.guest("stayer"))).distanceTo(LAST))
                    .isLessThan(0.5);
        }
    }

    private static Vec3 placeOf(Client client) {
        return client.avatar().orElseThrow().position();
    }
}
