package dev.plesio.testkit.sim.messaging;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Action;
import dev.plesio.game.Rules;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.testkit.messaging.GlobalChat;
import dev.plesio.testkit.messaging.LocalChat;
import dev.plesio.testkit.messaging.PrivateReply;
import dev.plesio.testkit.messaging.PrivateRequest;
import dev.plesio.testkit.messaging.RemoteChat;
import dev.plesio.testkit.messaging.UrgentLocalChat;
import dev.plesio.testkit.messaging.Visitor;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.MessagingGame;
import dev.plesio.testkit.sim.fixtures.RecordingPlayer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Very many and very large messages. The simulation fails on any message between nodes that Pekko would drop for its
 * size.
 */
class FloodsTest {
    private static final int LARGE = 8_100;
    private static final int BUDGET = 16_000;

    @Test
    void largestMessagesRepliesStatesAndListsAllCrossBetweenNodes() {
        Rules.ActionRule<PrivateRequest> largestRule = (zone, player, ask) -> {
            RecordingPlayer.upTo(3).forEach(i -> player.show(RecordingPlayer.localChat(i, LARGE)));
            RecordingPlayer.upTo(4).forEach(i -> zone.deliver(player.id(), RecordingPlayer.remoteChat(i, LARGE)));
            RecordingPlayer.upTo(256).forEach(player::follow);
            RecordingPlayer.upTo(32).forEach(i -> player.join("€".repeat(62) + i));
            player.setState(Visitor.newBuilder()
                    .setPublicText("m".repeat(4_080))
                    .setTossed(ask.getNumber())
                    .build());
            return Verdict.accept()
                    .withReply(
                            PrivateReply.newBuilder().setText("a".repeat(LARGE)).build());
        };
        MessagingGame.with(rules -> rules.onAction(PrivateRequest.class, largestRule))
                .run(2, sim -> {
                    List<RecordingPlayer> crowd = crowd(sim, 6, 126);
                    AtomicInteger largest = new AtomicInteger();
                    sim.tap((message, bytes) -> largest.accumulateAndGet(bytes, Math::max));
                    sim.setFaults(NetworkFaults.HARSH);

                    List<Action> asks = new ArrayList<>();
                    for (RecordingPlayer client : crowd) {
                        client.player.walk(Vec3.of(140, 20));
                        for (int number : RecordingPlayer.upTo(8)) {
                            asks.add(client.messages().send(RecordingPlayer.ask(number)));
                            client.messages().send(RecordingPlayer.globalChat(number, LARGE));
                        }
                    }
                    sim.run(ofSeconds(8));
                    sim.settle();

                    assertThat(largest.get()).isBetween(90_000, 256 << 10);
                    assertThat(asks)
                            .allMatch(ask -> ask.reply(PrivateReply.class).isPresent());
                    assertThat(crowd).allSatisfy(client -> {
                        assertThat(client.numbers(RemoteChat.class)).hasSize(8 * 4);
                        assertThat(client.numbers(GlobalChat.class)).hasSize(8 * crowd.size());
                    });
                });
    }

    @Test
    void backlogOfCommandsIsNotSentOverAndOver() {
        MessagingGame.SETUP.run(2, sim -> {
            List<RecordingPlayer> senders = crowd(sim, 3, 20);
            RecordingPlayer recipient = RecordingPlayer.join(sim, "recipient", 400, 400);
            AtomicInteger crossed = new AtomicInteger();
            sim.tap((message, bytes) -> crossed.addAndGet(message instanceof ToZone.Commands ? bytes : 0));

            for (RecordingPlayer sender : senders) {
                // So the Player actor has them all at once, rather than one by one as the client sends them.
                sim.lose(message -> message instanceof ToZone.Commands);
                RecordingPlayer.upTo(100)
                        .forEach(i -> sender.messages().sendTo(recipient.id(), RecordingPlayer.remoteChat(i, LARGE)));
                sim.run(ofMillis(100));
                sim.lose(message -> false);
                sim.run(ofSeconds(2));

                assertThat(recipient.numbers(RemoteChat.class, sender)).isEqualTo(RecordingPlayer.upTo(100));
            }
            assertThat(crossed.get()).isBetween(100 * LARGE, 4 * 3 * 100 * LARGE);
        });
    }

    @Test
    void clientWithTooManyUnacknowledgedCommandsIsDisconnected() {
        MessagingGame.SETUP.run(1, sim -> {
            RecordingPlayer sender = RecordingPlayer.join(sim, "sender", 20, 20);
            sim.lose(ToZone.Commands.class::isInstance);

            RecordingPlayer.upTo(250).forEach(i -> sender.messages().send(RecordingPlayer.remoteChat(i, LARGE)));
            sim.run(ofMillis(200));
            assertThat(sender.player.isPlaying()).isTrue();

            RecordingPlayer.upTo(20).forEach(i -> sender.messages().send(RecordingPlayer.remoteChat(i, LARGE)));
            sim.run(ofMillis(200));
            assertThat(sender.player.client().disconnectCause().orElseThrow().farewell())
                    .contains(Farewell.FAREWELL_TOO_MANY);
        });
    }

    @Test
    void manySendersAtOnceDoNotCostTheRecipientItsSession() {
        MessagingGame.SETUP.run(2, sim -> {
            List<RecordingPlayer> senders = crowd(sim, 20, 20);
            RecordingPlayer recipient = RecordingPlayer.join(sim, "recipient", 400, 400);
            sim.lose(message -> message instanceof ToConnection.Messages);

            senders.forEach(sender -> RecordingPlayer.upTo(7)
                    .forEach(i -> sender.messages().sendTo(recipient.id(), RecordingPlayer.remoteChat(i, LARGE))));
            sim.run(ofSeconds(1));
            sim.settle();

            assertThat(senders)
                    .allSatisfy(sender -> assertThat(recipient.numbers(RemoteChat.class, sender))
                            .isEqualTo(RecordingPlayer.upTo(7)));
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 1_000, LARGE})
    void localMessagesKeepToTheBudgetByPriorityAndLeaveRoomForMotions(int characters) {
        MessagingGame.SETUP.run(2, sim -> {
            List<RecordingPlayer> chatterers = crowd(sim, 4, 20);
            RecordingPlayer shouter = RecordingPlayer.join(sim, "crier", 50, 20);
            RecordingPlayer listener = RecordingPlayer.join(sim, "listener", 20, 22);
            sim.settle();
            shouter.player.patrol(Vec3.of(50, 24), Vec3.of(50, 20));
            long before = listener.player.link().receivedBytes();

            for (int number : RecordingPlayer.upTo(100)) {
                chatterers.forEach(client -> {
                    client.messages().send(RecordingPlayer.localChat(2 * number, characters));
                    client.messages().send(RecordingPlayer.localChat(2 * number + 1, characters));
                });
                shouter.messages()
                        .send(UrgentLocalChat.newBuilder().setNumber(number).build());
                sim.run(ofMillis(50));
                assertThat(errorM(listener, shouter)).isLessThan(2.5);
            }
            sim.run(ofMillis(200));

            assertThat(listener.player.link().receivedBytes() - before).isBetween(4L * BUDGET, 6L * BUDGET);
            assertThat(listener.numbers(UrgentLocalChat.class)).isEqualTo(RecordingPlayer.upTo(100));
            assertThat(chatterers)
                    .allSatisfy(client -> assertThat(listener.numbers(LocalChat.class, client))
                            .isSorted());
            assertThat(sim.count(Counters.Event.LOCAL_MESSAGES_DROPPED)).isPositive();
        });
    }

    @Test
    void localMessagesBeyondWhatOneTickCarriesAreCounted() {
        MessagingGame.SETUP.with("view.budget=100000000").run(3, sim -> {
            RecordingPlayer sender = RecordingPlayer.join(sim, "sender", 20, 20);
            RecordingPlayer listener = RecordingPlayer.join(sim, "listener", 22, 20);
            sim.settle();

            RecordingPlayer.upTo(20)
                    .forEach(number -> sender.messages().send(RecordingPlayer.localChat(number, LARGE)));
            sim.settle();

            assertThat(listener.numbers(LocalChat.class)).isSorted().endsWith(18, 19, 20);
            assertThat(sim.count(Counters.Event.LOCAL_MESSAGES_DROPPED))
                    .isEqualTo(20 - listener.received.size())
                    .isPositive();
        });
    }

    @Test
    void addressedMessagesBypassTheBudgetAndDoNotFreezeTheView() {
        MessagingGame.SETUP.run(2, sim -> {
            RecordingPlayer sender = RecordingPlayer.join(sim, "sender", 20, 20);
            RecordingPlayer recipient = RecordingPlayer.join(sim, "recipient", 30, 20);
            sim.settle();
            sender.player.patrol(Vec3.of(20, 24), Vec3.of(20, 20));

            for (int number : RecordingPlayer.upTo(50)) {
                sender.messages().sendTo(recipient.id(), RecordingPlayer.remoteChat(number, LARGE));
                sender.messages().send(RecordingPlayer.globalChat(number, LARGE));
                sim.run(ofMillis(100));
                assertThat(errorM(recipient, sender)).isLessThan(2.5);
            }
            sim.settle();

            assertThat(recipient.numbers(RemoteChat.class)).isEqualTo(RecordingPlayer.upTo(50));
            assertThat(recipient.numbers(GlobalChat.class)).isEqualTo(RecordingPlayer.upTo(50));
        });
    }

    @Test
    void pausedClientGetsAllAddressedMessagesButOneTooFarBehindIsDisconnected() {
        MessagingGame.SETUP.run(2, sim -> {
            RecordingPlayer sender = RecordingPlayer.join(sim, "sender", 20, 20);
            RecordingPlayer paused = RecordingPlayer.join(sim, "paused", 200, 20);
            RecordingPlayer swamped = RecordingPlayer.join(sim, "swamped", 400, 20);
            paused.player.link().stopReading(ofSeconds(8));
            swamped.player.link().stopReading(ofSeconds(8));

            for (int number : RecordingPlayer.upTo(80)) {
                sender.messages().send(RecordingPlayer.globalChat(number, LARGE));
                sender.messages().sendTo(swamped.id(), RecordingPlayer.remoteChat(number, LARGE));
                sim.run(ofMillis(80));
            }
            sim.settle();

            assertThat(paused.numbers(GlobalChat.class)).isEqualTo(RecordingPlayer.upTo(80));
            assertThat(swamped.player.client().disconnectCause().orElseThrow().farewell())
                    .contains(Farewell.FAREWELL_TOO_SLOW);
            assertThat(sim.count(Farewell.FAREWELL_TOO_SLOW)).isEqualTo(1);
        });
    }

    private static List<RecordingPlayer> crowd(Simulation sim, int size, double x) {
        return IntStream.range(0, size)
                .mapToObj(i -> RecordingPlayer.join(sim, "guest " + i, x, 15 - i / 2.0))
                .toList();
    }

    private static double errorM(RecordingPlayer viewer, RecordingPlayer mover) {
        return viewer.player.sees(mover.id()).orElseThrow().groundDistanceTo(mover.player.position());
    }
}
