package dev.plesio.testkit.sim.messaging;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.testkit.messaging.RemoteChat;
import dev.plesio.testkit.messaging.Wave;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.client.SimPlayer;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.MessagingGame;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The server challenges clients on their caches of minor messages, to detect tampering. */
class ChallengesTest {
    private static final Vec3 START = Vec3.of(126, 60);
    private static final ByteString OTHER =
            Wave.newBuilder().setNumber(666).build().toByteString();

    private final List<Long> suspects = new ArrayList<>();
    private final Setup setup = MessagingGame.with(
                    rules -> rules.onTampering((zone, player) -> suspects.add(player.id())))
            .with("sync.challenge-interval=1s", "sync.mesh=true");

    @Test
    void honestClientsAreNeverCaughtWhateverTheirLinks() {
        setup.run(10, sim -> {
            List<SimPlayer> players = IntStream.range(0, 4)
                    .mapToObj(i -> sim.join(
                            "player" + i,
                            START,
                            login -> i == 0 ? login : login.withPeers(sim.udp().socket())))
                    .toList();
            players.forEach(player -> player.roam(10));
            sim.setFaults(NetworkFaults.HARSH);
            sim.udp().setFaults(NetworkFaults.HARSH);

            for (int step = 0; step < 600; step++) {
                SimPlayer player = players.get(sim.random().nextInt(players.size()));
                switch (sim.random().nextInt(40)) {
                    case 0 -> player.link().stall(ofMillis(sim.random().nextInt(3_000)));
                    case 1 -> player.link().delay(sim.random().nextInt(50, 200), 50);
                    // Far more than a cache holds, and more than the route's rate.
                    case 2 -> IntStream.range(0, 300).forEach(number -> wave(player, number));
                    case 3, 4, 5 ->
                        player.client()
                                .messages()
                                .sendTo(
                                        players.get(0).id(),
                                        RemoteChat.newBuilder().setNumber(step).build());
                    default -> wave(player, step);
                }
                sim.run(ofMillis(sim.random().nextInt(300)));
            }
            sim.settle();

            assertThat(sim.count(Counters.Event.CHALLENGES)).isGreaterThan(100);
            assertThat(sim.count(Counters.Event.DIRECT_DELIVERIES)).isGreaterThan(100);
            assertThat(sim.count(Counters.Event.CHALLENGES_FAILED)).isZero();
            assertThat(suspects).isEmpty();
        });
    }

    @Test
    void tamperedCacheOfReceivedMessagesIsCaughtOnceAndReset() {
        assertCaughtOnce((sender, suspect) -> {
            suspect.link().alterDown(bytes -> {
                ServerFrame.Builder frame = parse(ServerFrame.class, bytes).toBuilder();
                frame.getNoticesBuilderList()
                        .forEach(notice -> notice.getDeliveryBuilder().setPayload(OTHER));
                return frame.build().toByteArray();
            });
            wave(sender, 1);
        });
    }

    @Test
    void tamperedCacheOfSentMessagesIsCaughtOnceAndReset() {
        assertCaughtOnce((other, suspect) -> {
            suspect.link().alterUp(bytes -> {
                ClientFrame.Builder frame = parse(ClientFrame.class, bytes).toBuilder();
                frame.getCommandsBuilderList().stream()
                        .filter(Wire.Command.Builder::hasSend)
                        .forEach(command -> command.getSendBuilder().setPayload(OTHER));
                return frame.build().toByteArray();
            });
            wave(suspect, 1);
        });
    }

    @Test
    void missingAnswerIsCaught() {
        setup.run(3, sim -> {
            suspects.clear();
            SimPlayer suspect = sim.join("suspect", START);
            suspect.link().alterUp(bytes -> {
                ClientFrame frame = parse(ClientFrame.class, bytes);
                return frame.hasPong()
                        ? frame.toBuilder()
                                .setPong(frame.getPong().toBuilder().clearAnswer())
                                .build()
                                .toByteArray()
                        : bytes;
            });

            wave(suspect, 1);
            sim.run(ofSeconds(20));

            assertThat(suspects).hasSizeGreaterThan(3).containsOnly(suspect.id());
        });
    }

    private void assertCaughtOnce(BiConsumer<SimPlayer, SimPlayer> tamper) {
        setup.run(10, sim -> {
            suspects.clear();
            SimPlayer other = sim.join("other", START);
            SimPlayer suspect = sim.join("suspect", START);
            sim.run(ofSeconds(1));

            tamper.accept(other, suspect);
            sim.run(ofMillis(200));
            sim.setFaults(NetworkFaults.HARSH);
            sim.run(ofSeconds(30));

            assertThat(suspects).containsExactly(suspect.id());
            assertThat(sim.count(Counters.Event.CHALLENGES_FAILED)).isOne();
            assertThat(sim.count(Counters.Event.CHALLENGES)).isGreaterThan(20);
        });
    }

    private static void wave(SimPlayer player, int number) {
        player.client().messages().send(Wave.newBuilder().setNumber(number).build());
    }

    private static <M extends Message> M parse(Class<M> type, byte[] bytes) {
        return Prototypes.parse(type, ByteString.copyFrom(bytes)).orElseThrow();
    }
}
