package dev.plesio.server.node.gateway;

import static dev.plesio.protocol.v1.Wire.Farewell.FAREWELL_TIMED_OUT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Client;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.WelcomeCodec;
import dev.plesio.server.node.Node;
import dev.plesio.server.node.Nodes;
import dev.plesio.server.node.TestClients;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class IdleSocketsTest {
    private static final Vec3 SQUARE = Vec3.of(60, 60);

    private final List<RawSocket> sockets = new ArrayList<>();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();

    @AfterEach
    void hangUp() throws IOException {
        timer.shutdownNow();
        for (RawSocket socket : sockets) {
            socket.close();
        }
    }

    /** The slow ones have minutes of bytes to send, so only a deadline that bytes do not put off can end them. */
    @Test
    void socketsThatNeverLogInOrSendAByteASecondAreClosedAndRealLoginsGoOn() throws Exception {
        try (Node node = Nodes.start("gateway.threads=1");
                TestClients testClients = new TestClients()) {
            List<RawSocket> beforeUpgrade = List.of(open(node), open(node));
            List<RawSocket> afterUpgrade = List.of(upgraded(node), upgraded(node), upgraded(node));
            trickle(beforeUpgrade.get(0), RawSocket.request("Padding: " + "x".repeat(200)));
            trickle(afterUpgrade.get(0), RawSocket.hello(WelcomeCodec.PROTOCOL_VERSION, "x".repeat(200)));
            afterUpgrade.get(1).write(RawSocket.hello(WelcomeCodec.PROTOCOL_VERSION, "stops halfway"));

            Client walker = testClients.enter(node, "walker", SQUARE);
            testClients.playUntil(
                    "only the player is connected", () -> node.status().connections() == 1);

            for (RawSocket socket : beforeUpgrade) {
                assertThat(socket.isClosedByServer()).isTrue();
            }
            assertThat(afterUpgrade.get(1).goodbye().getReason()).isEqualTo(FAREWELL_TIMED_OUT);
            assertThat(afterUpgrade.get(2).goodbye().getDetail()).isEqualTo("no login within 20 s");
            assertThat(Nodes.counter(node, "farewell_timed_out")).isEqualTo(afterUpgrade.size());
            testClients.walk(walker, Vec3.of(62, 60), testClients.enter(node, "watcher", SQUARE));
        }
    }

    @Test
    void idleSocketsThatFillTheNodeGiveWayToARealLogin() throws Exception {
        try (Node node = Nodes.start("gateway.max-connections=4", "gateway.threads=1");
                TestClients testClients = new TestClients()) {
            Client walker = testClients.enter(node, "walker", SQUARE);
            for (int i = 0; i < 10; i++) {
                upgraded(node);
            }

            Client subscriber = testClients.enter(node, "watcher", SQUARE);

            testClients.walk(walker, Vec3.of(62, 60), subscriber);
            assertThat(sockets.get(0).isClosedByServer()).isTrue();
            assertThat(Nodes.counter(node, "sockets_displaced")).isEqualTo(8);
        }
    }

    private RawSocket open(Node node) throws IOException {
        RawSocket socket = new RawSocket(node.playUrl());
        sockets.add(socket);
        return socket;
    }

    private RawSocket upgraded(Node node) throws IOException {
        RawSocket socket = open(node);
        assertThat(socket.upgrade()).startsWith("HTTP/1.1 101");
        return socket;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It ends when the server hangs up.
    private void trickle(RawSocket socket, byte[] bytes) {
        AtomicInteger next = new AtomicInteger();
        timer.scheduleAtFixedRate(
                () -> {
                    try {
                        socket.write(new byte[] {bytes[next.getAndIncrement()]});
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                0,
                1,
                TimeUnit.SECONDS);
    }
}
