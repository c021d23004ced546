package dev.plesio.testkit.sim;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Action;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.server.world.ToLoop;
import dev.plesio.testkit.fair.Answer;
import dev.plesio.testkit.fair.Ask;
import dev.plesio.testkit.fair.Enlist;
import dev.plesio.testkit.fair.Note;
import dev.plesio.testkit.fair.Poster;
import dev.plesio.testkit.fair.Toss;
import dev.plesio.testkit.fair.Wave;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Zones meet at x = 128 and y = 128, every border runs between two nodes, and a view's radius is 50 m. */
class ScopesTest {
    @Test
    void localMessageReachesThoseInViewOnAnyNodeAndNobodyElse() {
        Fair.SETUP.run(5, sim -> {
            Guest sender = Guest.join(sim, "sender", 120, 120);
            List<Guest> near = List.of(
                    Guest.join(sim, "same zone", 100, 120),
                    Guest.join(sim, "over the border", 165, 120),
                    Guest.join(sim, "over the corner", 140, 140));
            Guest far = Guest.join(sim, "same zone, too far", 60, 120);
            far.follow(sender);
            sim.settle();

            sender.messages().send(Guest.wave(1));
            sender.act(Toss.newBuilder().setCoins(2).build());
            sim.settle();

            assertThat(near).allSatisfy(guest -> {
                assertThat(guest.heard).extracting(Guest.Heard::number).containsExactly(1, 2);
                assertThat(guest.heard).allMatch(one -> one.delivery().sender() == sender.id());
            });
            assertThat(far.heard).isEmpty();
            assertThat(sender.heard).isEmpty();
        });
    }

    @Test
    void localMessageIsNotPlayedToThoseWhoComeLater() {
        Fair.SETUP.run(5, sim -> {
            Guest sender = Guest.join(sim, "sender", 60, 60);
            sender.messages().send(Guest.wave(1));
            sim.run(ofMillis(200));

            Guest late = Guest.join(sim, "late", 62, 60);
            sim.runUntil(() -> late.player.sees(sender.id()).isPresent());
            sender.messages().send(Guest.wave(2));
            sim.settle();

            assertThat(late.numbers(Wave.class)).containsExactly(2);
        });
    }

    @Test
    void remoteMessageReachesItsOneRecipientOrElseTheRemoteList() {
        Fair.SETUP.run(10, sim -> {
            Guest sender = Guest.join(sim, "sender", 20, 20);
            Guest friend = Guest.join(sim, "friend", 400, 400);
            Guest other = Guest.join(sim, "other friend", 400, 20);
            Guest stranger = Guest.join(sim, "stranger", 20, 400);
            Guest fan = Guest.join(sim, "fan", 22, 20);
            sim.setFaults(Faults.HARSH);
            sender.follow(friend);
            sender.follow(other);
            fan.follow(sender);

            sender.messages().sendTo(stranger.id(), Guest.note(1, 0));
            sender.messages().send(Guest.note(2, 0));
            sender.messages().sendTo(friend.id(), Guest.note(3, 0));
            sender.act(Enlist.newBuilder().addUnfollow(other.id()).build());
            sender.messages().send(Guest.note(4, 0));
            sim.run(ofSeconds(2));
            sim.settle();

            assertThat(stranger.numbers(Note.class, sender)).containsExactly(1);
            assertThat(friend.numbers(Note.class, sender)).containsExactly(2, 3, 4);
            assertThat(other.numbers(Note.class, sender)).containsExactly(2);
            assertThat(fan.heard).isEmpty();
            assertThat(sender.heard).isEmpty();
        });
    }

    @Test
    void remoteMessageIsNotKeptForOneWhoIsOffline() {
        Fair.SETUP.run(5, sim -> {
            Guest sender = Guest.join(sim, "sender", 20, 20);
            Guest away = Guest.join(sim, "away", 400, 400);
            away.player.leave();
            sim.run(ofSeconds(1));

            sender.messages().sendTo(away.id(), Guest.note(1, 0));
            sim.run(ofSeconds(1));
            Guest back = Guest.join(sim, "away", 400, 400);
            sender.messages().sendTo(back.id(), Guest.note(2, 0));
            sim.settle();

            assertThat(back.numbers(Note.class)).containsExactly(2);
        });
    }

    @Test
    void globalMessageReachesTheChannelsMembersOrElseEveryone() {
        Fair.SETUP.run(10, sim -> {
            Guest sender = Guest.join(sim, "sender", 20, 20);
            Guest member = Guest.join(sim, "member", 400, 400);
            Guest outsider = Guest.join(sim, "outsider", 22, 20);
            sim.setFaults(Faults.HARSH);
            sender.enter("guild");
            member.enter("guild");
            outsider.enter("another guild");

            sender.messages().sendOn("guild", Guest.poster(1, 0));
            sender.messages().send(Guest.poster(2, 0));
            Action intrusion = outsider.await(outsider.messages().sendOn("guild", Guest.poster(3, 0)));
            sim.settle();

            assertThat(intrusion.refusal()).contains(Refusal.REFUSAL_WRONG_ADDRESS);
            assertThat(List.of(sender, member))
                    .allSatisfy(guest -> assertThat(guest.heard)
                            .extracting(one ->
                                    one.number() + " on " + one.delivery().channel())
                            .containsExactlyInAnyOrder("1 on guild", "2 on "));
            assertThat(outsider.numbers(Poster.class)).containsExactly(2);
        });
    }

    @Test
    void globalMessageCrossesToEachNodeOnce() {
        Fair.SETUP.run(3, sim -> {
            List<Guest> crowd = IntStream.range(0, 12)
                    .mapToObj(i -> Guest.join(sim, "guest " + i, 20 + 40 * i, 20))
                    .toList();
            sim.settle();
            AtomicInteger crossings = new AtomicInteger();
            sim.tap((message, bytes) -> {
                if (message instanceof ToLoop.Bulletin bulletin) {
                    crossings.addAndGet(bulletin.letters().size());
                }
            });

            for (int number = 1; number <= 50; number++) {
                crowd.get(0).act(Guest.poster(number, 0));
            }
            sim.settle();

            // The channel lives on one of the three nodes. A renewal that crosses a letter on its way gets it again.
            assertThat(crossings.get()).isBetween(2 * 50, 2 * 50 + 5);
            assertThat(crowd)
                    .allSatisfy(guest -> assertThat(guest.numbers(Poster.class)).isEqualTo(Guest.upTo(50)));
        });
    }

    @Test
    void privateMessageReachesOnlyTheRules() {
        List<Integer> asked = new ArrayList<>();
        Fair.with(rules -> rules.onAction(Ask.class, (zone, player, ask) -> {
                    asked.add(ask.getNumber());
                    zone.deliver(player.id(), Answer.newBuilder().setNumber(8).build());
                    return Verdict.accept();
                }))
                .run(1, sim -> {
                    asked.clear();
                    Guest sender = Guest.join(sim, "sender", 20, 20);
                    Guest intimate = Guest.join(sim, "intimate", 22, 20);
                    sender.follow(intimate);
                    intimate.follow(sender);
                    sim.settle();

                    sender.act(Guest.ask(7));
                    sim.settle();

                    assertThat(asked).containsExactly(7);
                    assertThat(sender.heard).singleElement().satisfies(one -> {
                        assertThat(one.number()).isEqualTo(8);
                        assertThat(one.delivery().sender()).isZero();
                    });
                    assertThat(intimate.heard).isEmpty();
                });
    }
}
