package dev.plesio.bots.bot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.bots.EchoDatagrams;
import dev.plesio.bots.FakeClock;
import dev.plesio.bots.Plan;
import dev.plesio.bots.SyncMode;
import dev.plesio.bots.Worlds;
import dev.plesio.bots.cheat.Cheat;
import dev.plesio.bots.mock.MockServer;
import dev.plesio.bots.run.RunContext;
import dev.plesio.client.Datagrams;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A bot's socket to its peers. */
class BotTransportsTest {
    private static final long MS = 1_000_000;
    private static final byte[] ADDRESS = {127, 0, 0, 1};

    private final FakeClock time = new FakeClock();
    private final Plan.Builder plan = Plan.builder().count(2).sync(SyncMode.MESH);
    private final EchoDatagrams socket = new EchoDatagrams();
    private final List<Long> arrivalsMs = new ArrayList<>();

    @Test
    void packetIsDelayedOnceByTheLatencyAndJitter() {
        Datagrams peers = open(plan.latency(Duration.ofMillis(150)).jitter(Duration.ofMillis(50)));

        for (int i = 0; i < 200; i++) {
            peers.send(ADDRESS, 1, new byte[1]);
        }
        time.advance(1000 * MS);

        assertThat(arrivalsMs).hasSize(200);
        assertThat(arrivalsMs.get(0)).isBetween(100L, 110L);
        assertThat(arrivalsMs.get(199)).isBetween(190L, 200L);
    }

    @Test
    void blockedSocketHasAPortAndLosesPacketsBothWays() {
        Datagrams peers = open(plan.blockUdp(true));

        peers.send(ADDRESS, 1, new byte[1]);
        socket.recipient.accept(new byte[1]);

        assertThat(peers.port()).isEqualTo(socket.port());
        assertThat(socket.sent).isZero();
        assertThat(arrivalsMs).isEmpty();
    }

    @Test
    void onlyAnHonestBotInAMeshHasPeers() {
        plan.cheat(Cheat.SPEED);

        assertThat(peersOf(0, plan)).isPresent();
        assertThat(peersOf(1, plan)).isEmpty();
        assertThat(peersOf(0, plan.sync(SyncMode.ADAPTIVE))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"127.0.0.1,127.0.0.1", "127.0.0.9,127.0.0.1", "0.0.0.0,127.0.0.1", "[::1],0:0:0:0:0:0:0:1"})
    void peersOfALocalServerListenOnLoopbackAlone(String host, String address) {
        assertThat(BotTransports.peerAddressFor(URI.create("ws://" + host + "/play"))
                        .getHostAddress())
                .isEqualTo(address);
    }

    @Test
    void peersOfAnyOtherListenOnEveryAddress() {
        assertThat(BotTransports.peerAddressFor(URI.create("ws://192.0.2.1/play"))
                        .isAnyLocalAddress())
                .isTrue();
    }

    private Datagrams open(Plan.Builder chosen) {
        Datagrams peers = peersOf(0, chosen).orElseThrow();
        peers.open(packet -> arrivalsMs.add(time.nowNs() / MS));
        return peers;
    }

    private Optional<Datagrams> peersOf(int bot, Plan.Builder chosen) {
        RunContext context = new RunContext(chosen.build(), time::nowNs, null);
        return BotTransports.of(
                        context, bot, new MockServer(Worlds.flat(10), time).connect(), () -> socket, time::after)
                .peers();
    }
}
