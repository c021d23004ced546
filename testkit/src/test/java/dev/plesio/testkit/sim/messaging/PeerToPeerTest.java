package dev.plesio.testkit.sim.messaging;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.protobuf.ByteString;
import dev.plesio.client.Action;
import dev.plesio.client.Delivery;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.testkit.messaging.Toss;
import dev.plesio.testkit.messaging.Wave;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.client.SimUdp;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.MessagingGame;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Minor messages that go directly from client to client. */
class PeerToPeerTest {
    private static final Setup SETUP = MessagingGame.SETUP.with("sync.mesh=true");
    private static final Vec3 START = Vec3.of(126, 60);

    /** A player, and the waves that it received. */
    private record Participant(SimPlayer player, List<Integer> numbers, List<Delivery> deliveries) {
        static Participant join(Simulation sim, String name, boolean allowsPeers) {
            SimPlayer player = sim.join(
                    name,
                    START,
                    login -> allowsPeers ? login.withPeers(sim.udp().socket()) : login);
            Participant participant = new Participant(player, new ArrayList<>(), new ArrayList<>());
            player.client().messages().on(Wave.class, (wave, delivery) -> {
                participant.numbers.add(wave.getNumber());
                participant.deliveries.add(delivery);
            });
            sim.run(ofSeconds(1));
            return participant;
        }

        Action wave(int number) {
            return player.client()
                    .messages()
                    .send(Wave.newBuilder().setNumber(number).build());
        }
    }

    @Test
    void peerGetsItDirectlyAndInItsOwnClockAndOthersThroughTheServer() {
        SETUP.run(5, sim -> {
            Participant sender = Participant.join(sim, "sender", true);
            sim.run(ofMinutes(1));
            Participant peer = Participant.join(sim, "peer", true);
            Participant browser = Participant.join(sim, "browser", false);

            long startMs = sender.wave(7).playback().orElseThrow().startMs();
            sim.run(ofSeconds(3));

            assertThat(peer.deliveries).singleElement().matches(Delivery::direct);
            assertThat(peer.deliveries.get(0).sender()).isEqualTo(sender.player.id());
            assertThat(peer.deliveries.get(0).playback().startMs()).isCloseTo(startMs, within(21L));
            assertThat(browser.deliveries).singleElement().matches(delivery -> !delivery.direct());
            assertThat(sim.count(Counters.Event.DIRECT_DELIVERIES)).isOne();
        });
    }

    @Test
    void serverDoesNotSendWhatAPeerHasAcknowledged() {
        SETUP.run(2, sim -> {
            Participant sender = Participant.join(sim, "sender", true);
            Participant peer = Participant.join(sim, "peer", true);
            List<Wire.Notice> fromServer = new ArrayList<>();
            peer.player.link().alterDown(bytes -> {
                fromServer.addAll(Prototypes.parse(ServerFrame.class, ByteString.copyFrom(bytes))
                        .orElseThrow()
                        .getNoticesList());
                return bytes;
            });

            sender.wave(1);
            sim.run(ofSeconds(3));

            assertThat(peer.numbers).containsExactly(1);
            assertThat(sim.count(Counters.Event.MESSAGES)).isOne();
            assertThat(fromServer).isEmpty();
        });
    }

    @ParameterizedTest
    @CsvSource({"0.3, 400, 10, 90", "1, 10, 0, 0"})
    void everyMessageIsShownOnceDespiteLostAndDuplicatedPackets(
            double lost, int slowestMs, int leastDirect, int mostDirect) {
        SETUP.run(10, sim -> {
            Participant sender = Participant.join(sim, "sender", true);
            Participant peer = Participant.join(sim, "peer", true);
            sender.player.patrol(Vec3.of(136, 60), Vec3.of(120, 60));
            sim.udp().setFaults(new NetworkFaults(1, slowestMs, lost, 0.3));

            for (int number = 0; number < 100; number++) {
                sender.wave(number);
                sim.run(ofMillis(100));
            }
            sim.settle();

            assertThat(peer.numbers)
                    .containsExactlyInAnyOrderElementsOf(
                            IntStream.range(0, 100).boxed().toList());
            assertThat(peer.deliveries.stream().filter(Delivery::direct)).hasSizeBetween(leastDirect, mostDirect);
        });
    }

    @Test
    void onlyTheNearestThirtyTwoAreServedDirectly() {
        SETUP.run(1, sim -> {
            List<Participant> participants = IntStream.range(0, 41)
                    .mapToObj(i -> Participant.join(sim, "guest" + i, true))
                    .toList();

            participants.get(0).wave(1);
            sim.run(ofSeconds(2));

            assertThat(participants.subList(1, 41)).allMatch(participant -> participant.numbers.equals(List.of(1)));
            assertThat(participants.stream()
                            .filter(participant ->
                                    participant.deliveries.stream().anyMatch(Delivery::direct)))
                    .hasSize(32);
        });
    }

    @Test
    void noPacketIsSentUnlessTheSettingAllowsPeerToPeer() {
        MessagingGame.SETUP.run(1, sim -> {
            List<SimUdp.Packet> packets = new ArrayList<>();
            sim.udp().tap(packets::add);
            Participant sender = Participant.join(sim, "sender", true);
            Participant peer = Participant.join(sim, "peer", true);

            sender.wave(1);
            sim.run(ofSeconds(1));

            assertThat(peer.numbers).containsExactly(1);
            assertThat(packets).isEmpty();
        });
    }

    @Test
    void importantMessagesNeverGoDirectly() {
        SETUP.run(1, sim -> {
            List<SimUdp.Packet> packets = new ArrayList<>();
            sim.udp().tap(packets::add);
            Participant sender = Participant.join(sim, "sender", true);
            Participant.join(sim, "peer", true);

            Action toss = sender.player.client().messages().send(Toss.getDefaultInstance());
            sim.run(ofSeconds(1));

            assertThat(toss.status()).isEqualTo(Action.Status.ACCEPTED);
            assertThat(packets).isEmpty();
        });
    }

    @Test
    void forgedPacketIsIgnoredWhicheverBitWasChanged() {
        SETUP.run(1, sim -> {
            Participant sender = Participant.join(sim, "sender", true);
            Participant peer = Participant.join(sim, "peer", true);
            SimUdp.Packet real = intercept(sim, sender);

            for (int bit = 0; bit < 8 * real.bytes().length; bit++) {
                byte[] forged = real.bytes().clone();
                forged[bit / 8] ^= (byte) (1 << bit % 8);
                sim.udp().inject(new SimUdp.Packet(real.port(), forged));
                sim.udp().inject(new SimUdp.Packet(real.port(), Arrays.copyOf(real.bytes(), bit / 8)));
            }
            peer.player.client().update();
            assertThat(peer.numbers).isEmpty();

            sim.udp().inject(real);
            peer.player.client().update();
            assertThat(peer.numbers).containsExactly(1);
        });
    }

    @Test
    void replayedPacketIsNeitherShownNorAcknowledgedAlsoAfterItsSenderWasAway() {
        SETUP.run(1, sim -> {
            Participant sender = Participant.join(sim, "sender", true);
            Participant peer = Participant.join(sim, "peer", true);
            SimUdp.Packet real = intercept(sim, sender);
            List<SimUdp.Packet> acknowledgements = new ArrayList<>();
            sim.udp().tap(acknowledgements::add);

            sim.udp().inject(real);
            sim.udp().inject(real);
            sender.player.walk(Vec3.of(240, 60), START);
            sim.runUntil(sender.player::hasArrived);
            sim.udp().inject(real);
            sim.run(ofSeconds(1));

            assertThat(peer.player.recorder().appearancesOf(sender.player.id())).isEqualTo(2);
            assertThat(peer.numbers).containsExactly(1);
            assertThat(acknowledgements).hasSize(1);
        });
    }

    /** Makes the sender wave, and captures the packet instead of delivering it. */
    private static SimUdp.Packet intercept(Simulation sim, Participant sender) {
        List<SimUdp.Packet> packets = new ArrayList<>();
        sim.udp().tap(packets::add);
        sim.udp().setFaults(new NetworkFaults(1, 1, 1, 0));
        sender.wave(1);
        return packets.get(0);
    }
}
