package dev.plesio.server.node.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Client;
import dev.plesio.client.Disconnect;
import dev.plesio.client.Listener;
import dev.plesio.client.Login;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.node.CuttableLink;
import dev.plesio.server.node.Node;
import dev.plesio.server.node.Nodes;
import dev.plesio.server.node.TestClients;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class FullNodeTest {
    @Test
    void fullNodeSaysWhenToRetryKeepsItsPlayersTakesResumesAndLetsAWaiterInWhenOneLeaves() throws Exception {
        try (Node node = Nodes.start("gateway.max-players=2", "login.linger=10m");
                TestClients testClients = new TestClients();
                CuttableLink cuttableLink = new CuttableLink(node)) {
            Client ann = testClients.enter(
                    List.of(cuttableLink.playUrl(), node.playUrl()),
                    Login.guest("ann").spawnAt(Vec3.of(60, 60)),
                    Listener.NONE);
            Client bob = testClients.enter(node, "bob", Vec3.of(62, 60));

            Disconnect refusal =
                    testClients.refusalOf(node.playUrl(), Login.guest("cat").retryFor(Duration.ZERO));
            assertThat(refusal.farewell()).contains(Farewell.FAREWELL_FULL);
            assertThat(refusal.detail()).contains("all the players");
            assertThat(refusal.retryAfter().orElseThrow()).isBetween(Duration.ofSeconds(3), Duration.ofSeconds(6));
            assertThat(Nodes.counter(node, "logins_refused_full")).isEqualTo(1);

            // The node goes on counting her silent connection, so she comes back as a third.
            cuttableLink.carriesDown = false;
            testClients.walk(ann, Vec3.of(61, 60), bob);
            assertThat(Nodes.counter(node, "resumes")).isPositive();

            testClients.enter(List.of(node.playUrl()), Login.guest("cat"), new Listener() {
                @Override
                public void onLoginDelayed(Disconnect cause) {
                    bob.close();
                }
            });
            assertThat(bob.disconnectCause()).isPresent();
        }
    }
}
