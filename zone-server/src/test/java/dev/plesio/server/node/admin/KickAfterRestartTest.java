package dev.plesio.server.node.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Client;
import dev.plesio.client.Login;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.node.Node;
import dev.plesio.server.node.Nodes;
import dev.plesio.server.node.TestClients;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KickAfterRestartTest {
    @Test
    void clientThatIsKickedBeforeItIsBackCannotResume(@TempDir Path data) throws Exception {
        try (TestClients testClients = new TestClients()) {
            Client ann;
            int port;
            try (Node before = Nodes.start("store.data=" + data)) {
                ann = testClients.enter(before, Login.guest("ann").resumeFor(Duration.ofMinutes(5)));
                port = before.playUrl().getPort();
            }
            try (Node after = Nodes.start("store.data=" + data, "gateway.port=" + port)) {
                String order = "{'player': '" + ann.avatar().orElseThrow().id() + "', 'reason': 'stay away'}";
                assertThat(new AdminClient(after, "").post("/api/kick", order).ok())
                        .hasToString("{\"kicked\":false}");

                testClients.playUntil(
                        "the resume is refused", () -> ann.disconnectCause().isPresent());
                assertThat(ann.disconnectCause().orElseThrow().farewell()).contains(Farewell.FAREWELL_EXPIRED);
            }
        }
    }
}
