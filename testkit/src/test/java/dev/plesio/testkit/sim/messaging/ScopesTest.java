package dev.plesio.testkit.sim.messaging;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Action;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.testkit.messaging.EditLists;
import dev.plesio.testkit.messaging.GlobalChat;
import dev.plesio.testkit.messaging.PrivateReply;
import dev.plesio.testkit.messaging.PrivateRequest;
import dev.plesio.testkit.messaging.RemoteChat;
import dev.plesio.testkit.messaging.Toss;
import dev.plesio.testkit.messaging.Wave;
import dev.plesio.testkit.sim.cluster.NetworkFaults;
import dev.plesio.testkit.sim.fixtures.MessagingGame;
import dev.plesio.testkit.sim.fixtures.RecordingPlayer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Who receives local, remote, global and private messages. Zones meet at x = 128 and y = 128, every border runs between
 * two nodes, and the view radius is 50 m.
 */
class ScopesTest {
    @Test
    void localMessageReachesThoseInViewOnAnyNodeAndNobodyElse() {
        MessagingGame.SETUP.run(5, sim -> {
            RecordingPlayer sender = RecordingPlayer.join(sim, "sender", 120, 120);
            List<RecordingPlayer> near = List.of(
                    RecordingPlayer.join(sim, "same zone", 100, 120),
                    RecordingPlayer.join(sim, "over the border", 165, 120),
                    RecordingPlayer.join(sim, "over the corner", 140, 140));
            RecordingPlayer far = RecordingPlayer.join(sim, "same zone, too far", 60, 120);
            far.follow(sender);
            sim.settle();

            sender.messages().send(RecordingPlayer.wave(1));
            sender.act(Toss.newBuilder().setCoins(2).build());
            sim.settle();

            assertThat(near).allSatisfy(client -> {
                assertThat(client.received)
                        .extracting(RecordingPlayer.Received::number)
                        .containsExactly(1, 2);
                assertThat(client.received).allMatch(one -> one.delivery().sender() == sender.id());
            });
            assertThat(far.received).isEmpty();
            assertThat(sender.received).isEmpty();
        });
    }

    @Test
    void localMessageIsNotPlayedToThoseWhoComeLater() {
        MessagingGame.SETUP.run(5, sim -> {
            RecordingPlayer sender = RecordingPlayer.join(sim, "sender", 60, 60);
            sender.messages().send(RecordingPlayer.wave(1));
            sim.run(ofMillis(200));

            RecordingPlayer late = RecordingPlayer.join(sim, "late", 62, 60);
            sim.runUntil(() -> late.player.sees(sender.id()).isPresent());
            sender.messages().send(RecordingPlayer.wave(2));
            sim.settle();

            assertThat(late.numbers(Wave.class)).containsExactly(2);
        });
    }

    @Test
    void remoteMessageReachesItsOneRecipientOrElseTheRemoteList() {
        MessagingGame.SETUP.run(10, sim -> {
            RecordingPlayer sender = RecordingPlayer.join(sim, "sender", 20, 20);
            RecordingPlayer friend = RecordingPlayer.join(sim, "friend", 400, 400);
            RecordingPlayer other = RecordingPlayer.join(sim, "other friend", 400, 20);
            RecordingPlayer stranger = RecordingPlayer.join(sim, "stranger", 20, 400);
            RecordingPlayer fan = RecordingPlayer.join(sim, "fan", 22, 20);
            sim.setFaults(NetworkFaults.HARSH);
            sender.follow(friend);
            sender.follow(other);
            fan.follow(sender);

            sender.messages().sendTo(stranger.id(), RecordingPlayer.remoteChat(1, 0));
            sender.messages().send(RecordingPlayer.remoteChat(2, 0));
            sender.messages().sendTo(friend.id(), RecordingPlayer.remoteChat(3, 0));
            sender.act(EditLists.newBuilder().addUnfollow(other.id()).build());
            sender.messages().send(RecordingPlayer.remoteChat(4, 0));
            sim.run(ofSeconds(2));
            sim.settle();

            assertThat(stranger.numbers(RemoteChat.class, sender)).containsExactly(1);
            assertThat(friend.numbers(RemoteChat.class, sender)).containsExactly(2, 3, 4);
            assertThat(other.numbers(RemoteChat.class, sender)).containsExactly(2);
            assertThat(fan.received).isEmpty();
            assertThat(sender.received).isEmpty();
        });
    }

    @Test
    void remoteMessageIsNotKeptForOneWhoIsOffline() {
        MessagingGame.SETUP.run(5, sim -> {
            RecordingPlayer sender = RecordingPlayer.join(sim, "sender", 20, 20);
            RecordingPlayer away = RecordingPlayer.join(sim, "away", 400, 400);
            away.player.leave();
            sim.run(ofSeconds(1));

            sender.messages().sendTo(away.id(), RecordingPlayer.remoteChat(1, 0));
            sim.run(ofSeconds(1));
            RecordingPlayer back = RecordingPlayer.join(sim, "away", 400, 400);
            sender.messages().sendTo(back.id(), RecordingPlayer.remoteChat(2, 0));
            sim.settle();

            assertThat(back.numbers(RemoteChat.class)).containsExactly(2);
        });
    }

    @Test
    void globalMessageReachesTheChannelsMembersOrElseEveryone() {
        MessagingGame.SETUP.run(10, sim -> {
            RecordingPlayer sender = RecordingPlayer.join(sim, "sender", 20, 20);
            RecordingPlayer member = RecordingPlayer.join(sim, "member", 400, 400);
            RecordingPlayer outsider = RecordingPlayer.join(sim, "outsider", 22, 20);
            sim.setFaults(NetworkFaults.HARSH);
            sender.joinChannel("guild");
            member.joinChannel("guild");
            outsider.joinChannel("another guild");

            sender.messages().sendOn("guild", RecordingPlayer.globalChat(1, 0));
            sender.messages().send(RecordingPlayer.globalChat(2, 0));
            Action intrusion = outsider.await(outsider.messages().sendOn("guild", RecordingPlayer.globalChat(3, 0)));
            sim.settle();

            assertThat(intrusion.refusal()).contains(Refusal.REFUSAL_WRONG_ADDRESS);
            assertThat(List.of(sender, member))
                    .allSatisfy(client -> assertThat(client.received)
                            .extracting(one ->
                                    one.number() + " on " + one.delivery().channel())
                            .containsExactlyInAnyOrder("1 on guild", "2 on "));
            assertThat(outsider.numbers(GlobalChat.class)).containsExactly(2);
        });
    }

    @Test
    void globalMessageCrossesToEachNodeOnce() {
        MessagingGame.SETUP.run(3, sim -> {
            List<RecordingPlayer> crowd = IntStream.range(0, 12)
                    .mapToObj(i -> RecordingPlayer.join(sim, "guest " + i, 20 + 40 * i, 20))
                    .toList();
            sim.settle();
            AtomicInteger crossings = new AtomicInteger();
            sim.tap((message, bytes) -> {
                if (message instanceof ToLoop.ChannelMessages channelMessages) {
                    crossings.addAndGet(channelMessages.clientMessages().size());
                }
            });

            for (int number = 1; number <= 50; number++) {
                crowd.get(0).act(RecordingPlayer.globalChat(number, 0));
            }
            sim.settle();

            // The channel lives on one of the three nodes. A renewal that crosses a message in flight makes it be sent
            // again.
            assertThat(crossings.get()).isBetween(2 * 50, 2 * 50 + 5);
            assertThat(crowd)
                    .allSatisfy(client ->
                            assertThat(client.numbers(GlobalChat.class)).isEqualTo(RecordingPlayer.upTo(50)));
        });
    }

    @Test
    void privateMessageReachesOnlyTheRules() {
        List<Integer> asked = new ArrayList<>();
        MessagingGame.with(rules -> rules.onAction(PrivateRequest.class, (zone, player, ask) -> {
                    asked.add(ask.getNumber());
                    zone.deliver(
                            player.id(), PrivateReply.newBuilder().setNumber(8).build());
                    return Verdict.accept();
                }))
                .run(1, sim -> {
                    asked.clear();
                    RecordingPlayer sender = RecordingPlayer.join(sim, "sender", 20, 20);
                    RecordingPlayer friend = RecordingPlayer.join(sim, "intimate", 22, 20);
                    sender.follow(friend);
                    friend.follow(sender);
                    sim.settle();

                    sender.act(RecordingPlayer.ask(7));
                    sim.settle();

                    assertThat(asked).containsExactly(7);
                    assertThat(sender.received).singleElement().satisfies(one -> {
                        assertThat(one.number()).isEqualTo(8);
                        assertThat(one.delivery().sender()).isZero();
                    });
                    assertThat(friend.received).isEmpty();
                });
    }
}
