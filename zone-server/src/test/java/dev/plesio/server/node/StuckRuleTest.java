package dev.plesio.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Empty;
import com.google.protobuf.UInt32Value;
import dev.plesio.client.Client;
import dev.plesio.game.Game;
import dev.plesio.protocol.terrain.Vec3;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class StuckRuleTest {
    @Test
    void zonesWhoseRuleCannotBeStoppedAreCountedAndOthersPlayOn() throws Exception {
        Semaphore never = new Semaphore(0);
        AtomicBoolean broken = new AtomicBoolean();
        Game game = rules -> {
            rules.onJoin((zone, player) -> player.after(Duration.ZERO, Empty.getDefaultInstance()));
            rules.players(UInt32Value.class).on(Empty.class, (zone, player, timer) -> {
                if (player.name().startsWith("bad") && broken.get()) {
                    never.acquireUninterruptibly();
                }
                player.after(Duration.ofMillis(100), timer);
            });
        };
        try (Node node = Nodes.bind(game);
                TestClients testClients = new TestClients()) {
            node.join();
            testClients.enter(node, "bad one", Vec3.of(60, 200));
            testClients.enter(node, "bad two", Vec3.of(200, 200));
            Client walker = testClients.enter(node, "walker", Vec3.of(60, 60));
            Client subscriber = testClients.enter(node, "watcher", Vec3.of(62, 62));
            assertThat(metrics(node)).contains("plesio_stalled_zones ");
            try {
                broken.set(true);
                testClients.playUntil(
                        "both zones are stalled",
                        () -> metrics(node).contains("plesio_stalled_zones 2")
                                && metrics(node).contains("plesio_stuck_rules 2"));
                testClients.walk(walker, Vec3.of(64, 60), subscriber);
            } finally {
                never.release(2);
            }
            testClients.playUntil("they run again", () -> metrics(node).contains("plesio_stalled_zones 0"));
            assertThat(Nodes.counter(node, "rules_stopped")).isEqualTo(2);
        }
    }

    private static String metrics(Node node) {
        try (InputStream in = node.adminUrl().resolve("/metrics").toURL().openStream()) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
