package dev.plesio.testkit.sim.messaging;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.testkit.messaging.GlobalChat;
import dev.plesio.testkit.messaging.LocalChat;
import dev.plesio.testkit.messaging.RemoteChat;
import dev.plesio.testkit.sim.Simulation;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.MessagingGame;
import dev.plesio.testkit.sim.fixtures.RecordingPlayer;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/**
 * One player circles the corner of four zones while another stands still. Each sends the other messages of every scope.
 */
class MessageOrderTest {
    private static final int COUNT = 120;

    private record Pair(RecordingPlayer circler, RecordingPlayer stander) {
        void both(BiConsumer<RecordingPlayer, RecordingPlayer> senderAndRecipient) {
            senderAndRecipient.accept(circler, stander);
            senderAndRecipient.accept(stander, circler);
        }
    }

    @Test
    void onAHarshNetworkRemoteAndGlobalMessagesAllArriveAndNoneIsDuplicatedOrReordered() {
        MessagingGame.SETUP.run(20, sim -> {
            Pair pair = talkRoundTheCorner(sim, NetworkFaults.HARSH);

            pair.both((sender, recipient) -> {
                assertThat(recipient.numbers(RemoteChat.class, sender)).isEqualTo(RecordingPlayer.upTo(COUNT));
                assertThat(recipient.numbers(GlobalChat.class, sender)).isEqualTo(RecordingPlayer.upTo(COUNT));
                assertThat(recipient.numbers(LocalChat.class, sender))
                        .isSorted()
                        .doesNotHaveDuplicates()
                        .hasSizeGreaterThan(COUNT / 2);
            });
            assertThat(globalChatsReceivedBy(pair.circler)).isEqualTo(globalChatsReceivedBy(pair.stander));
            assertThat(sim.count(Counters.Event.MESSAGES)).isEqualTo(2 + 2 * 3 * COUNT);
        });
    }

    @Test
    void onAHealthyNetworkNoLocalMessageIsLostAtAHandOff() {
        MessagingGame.SETUP.run(
                10,
                sim -> talkRoundTheCorner(sim, NetworkFaults.NONE)
                        .both((sender, recipient) -> assertThat(recipient.numbers(LocalChat.class, sender))
                                .isEqualTo(RecordingPlayer.upTo(COUNT))));
    }

    @Test
    void acceptedMessageArrivesThoughItsSenderLeavesAtOnce() {
        MessagingGame.SETUP.run(20, sim -> {
            RecordingPlayer sender = RecordingPlayer.join(sim, "sender", 20, 20);
            RecordingPlayer recipient = RecordingPlayer.join(sim, "recipient", 400, 400);
            sim.setFaults(NetworkFaults.HARSH);

            sender.messages().sendTo(recipient.id(), RecordingPlayer.remoteChat(1, 0));
            sender.act(RecordingPlayer.globalChat(2, 0));
            sender.player.leave();
            sim.run(ofSeconds(2));
            sim.settle();

            assertThat(recipient.received)
                    .extracting(RecordingPlayer.Received::number)
                    .containsExactlyInAnyOrder(1, 2);
        });
    }

    private static Pair talkRoundTheCorner(Simulation sim, NetworkFaults faults) {
        Pair pair = new Pair(
                RecordingPlayer.join(sim, "circler", 121, 121), RecordingPlayer.join(sim, "stander", 140, 128));
        pair.both((client, other) -> client.joinChannel("guild"));
        sim.settle();
        sim.setFaults(faults);
        pair.circler.player.patrol(Vec3.of(135, 121), Vec3.of(135, 135), Vec3.of(121, 135), Vec3.of(121, 121));

        for (int number : RecordingPlayer.upTo(COUNT)) {
            pair.both((sender, recipient) -> {
                sender.messages().send(RecordingPlayer.localChat(number, 0));
                sender.messages().sendTo(recipient.id(), RecordingPlayer.remoteChat(number, 0));
                sender.messages().sendOn("guild", RecordingPlayer.globalChat(number, 0));
            });
            sim.run(ofMillis(sim.random().nextInt(1, 300)));
        }
        sim.settle();

        assertThat(sim.count(Counters.Event.HANDOFFS)).isGreaterThanOrEqualTo(4);
        return pair;
    }

    private static List<String> globalChatsReceivedBy(RecordingPlayer client) {
        return client.received.stream()
                .filter(one -> one.type() == GlobalChat.class)
                .map(one -> one.delivery().sender() + "/" + one.number())
                .toList();
    }
}
