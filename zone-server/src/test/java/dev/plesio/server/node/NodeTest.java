package dev.plesio.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.plesio.client.Client;
import dev.plesio.client.Listener;
import dev.plesio.client.Login;
import dev.plesio.client.net.Network;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.node.gateway.RawSocket;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodeTest {
    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    @Test
    void nodeIsHealthyAtOnceButReadyOnlyAfterJoining() throws Exception {
        try (Node node = Nodes.bind()) {
            assertThat(get(node, "/health", null).statusCode()).isEqualTo(200);
            assertThat(get(node, "/ready", null).statusCode()).isEqualTo(503);

            node.join();

            assertThat(get(node, "/ready", null).statusCode()).isEqualTo(200);
            assertThat(get(node, "/api/node", null).statusCode()).isEqualTo(200);
            assertThat(get(node, "/nothing", null).statusCode()).isEqualTo(404);
        }
    }

    @Test
    void onlyTheHolderOfTheTokenLearnsWhatTheNodeHolds() throws Exception {
        try (Node node = Nodes.start("admin.token=secret");
                TestClients testClients = new TestClients()) {
            testClients.enter(node, "ann", Vec3.of(60, 60));

            assertThat(get(node, "/ready", null).statusCode()).isEqualTo(200);
            assertThat(get(node, "/api/node", null).statusCode()).isEqualTo(401);
            assertThat(get(node, "/api/node", "secre").statusCode()).isEqualTo(401);
            JsonNode status =
                    new ObjectMapper().readTree(get(node, "/api/node", "secret").body());
            assertThat(status.get("ready").asBoolean()).isTrue();
            assertThat(status.get("game")).hasToString("{\"name\":\"none\",\"version\":1}");
            assertThat(status.get("members"))
                    .extracting(JsonNode::asText)
                    .containsExactly(node.clusterAddress().toString());
            assertThat(Stream.of("/zones", "/players", "/connections", "/counters/logins")
                            .map(key -> status.at(key).asInt()))
                    .containsOnly(1);
        }
    }

    @Test
    void fullNodeRefusesSocketsAndStoppingNodeTellsItsClientsWhy() throws Exception {
        try (TestClients testClients = new TestClients()) {
            Client ann;
            try (Node node = Nodes.start("gateway.max-connections=1")) {
                ann = testClients.enter(node, Login.guest("ann").resumeFor(Duration.ZERO));
                try (RawSocket second = new RawSocket(node.playUrl())) {
                    assertThat(second.upgrade()).startsWith("HTTP/1.1 503");
                }
                assertThat(Nodes.counter(node, "sockets_refused")).isEqualTo(1);
            }

            testClients.playUntil(
                    "the client is disconnected", () -> ann.disconnectCause().isPresent());
            assertThat(ann.disconnectCause().orElseThrow().farewell()).contains(Farewell.FAREWELL_SHUTTING_DOWN);
        }
    }

    @Test
    void clientThatAsksForAnotherPathIsToldTheRightOne() throws Exception {
        try (Node node = Nodes.start();
                Network network = new Network();
                TestClients testClients = new TestClients()) {
            Client lost = Client.connect(
                    network.webSocket(node.playUrl().resolve("/game")), Login.guest("ann"), Listener.NONE);

            testClients.playUntil("the client is refused", () -> {
                lost.update();
                return lost.disconnectCause().isPresent();
            });

            assertThat(lost.disconnectCause().orElseThrow().toString())
                    .contains("Did you mean " + node.playUrl() + "?");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"gateway.port", "admin.port", "cluster.port"})
    void takenPortIsRefusedWithItsKey(String key) throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            assertThatThrownBy(
                            () -> Nodes.bind(key + "=" + taken.getLocalPort()).close())
                    .isInstanceOf(StartException.class)
                    .hasMessageContainingAll("cannot listen on 127.0.0.1:" + taken.getLocalPort(), key);
        }
    }

    @Test
    void failedStartFreesThePortsThatItHadTaken() throws IOException {
        InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
        int clusterPort;
        try (ServerSocket free = new ServerSocket(0, 1, loopback)) {
            clusterPort = free.getLocalPort();
        }
        try (ServerSocket taken = new ServerSocket(0, 1, loopback)) {
            assertThatThrownBy(() -> Nodes.bind("admin.port=" + taken.getLocalPort(), "cluster.port=" + clusterPort))
                    .hasMessageContaining("admin.port");
        }

        new ServerSocket(clusterPort, 1, loopback).close();
    }

    private HttpResponse<String> get(Node node, String path, String token) throws IOException, InterruptedException {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(node.adminUrl().resolve(path)).timeout(Duration.ofSeconds(90));
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
