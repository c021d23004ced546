package dev.plesio.bots.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(value = OS.LINUX, disabledReason = "calls from 127.0.0.2 and up")
class TcpRelayTest {
    private static final int PATIENT_MS = 60_000;

    private record Call(Socket caller, Socket callee) {}

    private final List<AutoCloseable> open = new ArrayList<>();
    private final ServerSocket server = keep(new ServerSocket(0, 0, Loopback.address(1)));
    private final TcpRelay relay =
            keep(new TcpRelay(new InetSocketAddress(Loopback.address(1), server.getLocalPort())));

    TcpRelayTest() throws IOException {}

    @AfterEach
    void closeAll() throws Exception {
        for (AutoCloseable one : open) {
            one.close();
        }
    }

    @Test
    void forwardsEveryByteAndTheEndOfStreamInBothDirections() throws Exception {
        Call call = call(2, relay.port(), server);
        byte[] sent = new byte[1 << 20];
        new Random(1).nextBytes(sent);

        CompletableFuture<Void> sending = CompletableFuture.runAsync(() -> sendAndEnd(call.caller, sent));
        assertThat(call.callee.getInputStream().readAllBytes()).isEqualTo(sent);
        sending.join();
        sendAndEnd(call.callee, new byte[] {7});

        assertThat(call.caller.getInputStream().readAllBytes()).containsExactly(7);
    }

    @Test
    void heldCallerIsSilentBothWaysAndLosesNothing() throws IOException {
        Call held = call(2, relay.port(), server);
        Call other = call(3, relay.port(), server);
        relay.hold(Loopback.address(2)::equals);

        sendAndEnd(held.caller, new byte[] {1});
        sendAndEnd(held.callee, new byte[] {2});
        assertPasses(other);
        assertSilent(held.caller);
        assertSilent(held.callee);

        relay.release();
        assertThat(held.callee.getInputStream().readAllBytes()).containsExactly(1);
        assertThat(held.caller.getInputStream().readAllBytes()).containsExactly(2);
    }

    @Test
    void resetLosesWhatWasHeldAndTakesNewCalls() throws IOException {
        Call held = call(2, relay.port(), server);
        relay.hold(caller -> true);
        held.caller.getOutputStream().write(1);

        relay.reset();

        assertThat(hasEnded(held.callee)).isTrue();
        assertThat(hasEnded(held.caller)).isTrue();
        assertPasses(call(2, relay.port(), server));
    }

    @Test
    void isolatedNodeLosesItsLinksInBothDirectionsAndTheOthersKeepTheirs() throws Exception {
        PartitionProxy partitionProxy = keep(new PartitionProxy(3));
        List<ServerSocket> nodes = new ArrayList<>();
        for (int node = 0; node < 3; node++) {
            nodes.add(keep(new ServerSocket(port(partitionProxy, node, "cluster.bind-port"), 0, Loopback.address(1))));
        }
        Call toVictim = call(2, port(partitionProxy, 1, "cluster.port"), nodes.get(1));
        Call fromVictim = call(3, port(partitionProxy, 2, "cluster.port"), nodes.get(2));
        Call betweenOthers = call(2, port(partitionProxy, 2, "cluster.port"), nodes.get(2));
        assertThat(partitionProxy.settingsOf(1)).contains("cluster.source-host=127.0.0.3");

        partitionProxy.isolate(1);
        toVictim.caller.getOutputStream().write(1);
        fromVictim.caller.getOutputStream().write(2);
        assertPasses(betweenOthers);
        assertSilent(toVictim.callee);
        assertSilent(fromVictim.callee);

        partitionProxy.heal();
        assertThat(toVictim.callee.getInputStream().read()).isEqualTo(1);
        assertThat(fromVictim.callee.getInputStream().read()).isEqualTo(2);
    }

    @Test
    void cutLinkIsSilentBothWaysWhileAThirdNodeReachesBothEnds() throws Exception {
        PartitionProxy partitionProxy = keep(new PartitionProxy(3));
        List<ServerSocket> nodes = new ArrayList<>();
        for (int node = 0; node < 3; node++) {
            nodes.add(keep(new ServerSocket(port(partitionProxy, node, "cluster.bind-port"), 0, Loopback.address(1))));
        }
        List<Call> cut = new ArrayList<>();
        List<Call> whole = new ArrayList<>();
        for (int from = 0; from < 3; from++) {
            for (int to : List.of((from + 1) % 3, (from + 2) % 3)) {
                (from == 1 || to == 1 ? whole : cut)
                        .add(call(from + 2, port(partitionProxy, to, "cluster.port"), nodes.get(to)));
            }
        }

        partitionProxy.cut(2, 0);

        for (Call call : cut) {
            call.caller.getOutputStream().write(1);
            assertSilent(call.callee);
        }
        for (Call call : whole) {
            assertPasses(call);
        }
    }

    private static int port(PartitionProxy partitionProxy, int node, String key) {
        return partitionProxy.settingsOf(node).stream()
                .filter(setting -> setting.startsWith(key + "="))
                .mapToInt(setting -> Integer.parseInt(setting.substring(key.length() + 1)))
                .findFirst()
                .orElseThrow();
    }

    private Call call(int from, int port, ServerSocket target) throws IOException {
        Socket caller = keep(new Socket(Loopback.address(1), port, Loopback.address(from), 0));
        target.setSoTimeout(PATIENT_MS);
        Socket callee = keep(target.accept());
        caller.setSoTimeout(PATIENT_MS);
        callee.setSoTimeout(PATIENT_MS);
        return new Call(caller, callee);
    }

    private static void sendAndEnd(Socket socket, byte[] bytes) {
        try {
            socket.getOutputStream().write(bytes);
            socket.shutdownOutput();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static void assertPasses(Call call) throws IOException {
        call.caller.getOutputStream().write(5);
        assertThat(call.callee.getInputStream().read()).isEqualTo(5);
        call.callee.getOutputStream().write(6);
        assertThat(call.caller.getInputStream().read()).isEqualTo(6);
    }

    /** A slow machine cannot make this fail. */
    private static void assertSilent(Socket socket) throws IOException {
        socket.setSoTimeout(100);
        assertThatThrownBy(() -> socket.getInputStream().read()).isInstanceOf(SocketTimeoutException.class);
        socket.setSoTimeout(PATIENT_MS);
    }

    private static boolean hasEnded(Socket socket) throws IOException {
        try {
            return socket.getInputStream().read() < 0;
        } catch (SocketException reset) {
            return true;
        }
    }

    private <T extends AutoCloseable> T keep(T resource) {
        open.add(resource);
        return resource;
    }
}
