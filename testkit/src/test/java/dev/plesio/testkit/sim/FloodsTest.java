package dev.plesio.testkit.sim;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Action;
import dev.plesio.game.Rules;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.world.Counters;
import dev.plesio.server.world.ToConnection;
import dev.plesio.server.world.ToZone;
import dev.plesio.testkit.fair.Answer;
import dev.plesio.testkit.fair.Ask;
import dev.plesio.testkit.fair.Murmur;
import dev.plesio.testkit.fair.Note;
import dev.plesio.testkit.fair.Poster;
import dev.plesio.testkit.fair.Shout;
import dev.plesio.testkit.fair.Visitor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The simulation itself fails on any message between nodes that Pekko would drop for its size. */
class FloodsTest {
    private static final int LARGE = 8_100;
    private static final int BUDGET = 16_000;

    @Test
    void largestMessagesRepliesStatesAndListsAllCrossBetweenNodes() {
        Rules.ActionRule<Ask> lavish = (zone, player, ask) -> {
            Guest.upTo(3).forEach(i -> player.show(Guest.murmur(i, LARGE)));
            Guest.upTo(4).forEach(i -> zone.deliver(player.id(), Guest.note(i, LARGE)));
            Guest.upTo(256).forEach(player::follow);
            Guest.upTo(32).forEach(i -> player.join("€".repeat(62) + i));
            player.setState(Visitor.newBuilder()
                    .setMotto("m".repeat(4_080))
                    .setTossed(ask.getNumber())
                    .build());
            return Verdict.accept()
                    .withReply(Answer.newBuilder().setText("a".repeat(LARGE)).build());
        };
        Fair.with(rules -> rules.onAction(Ask.class, lavish)).run(2, sim -> {
            List<Guest> crowd = crowd(sim, 6, 126);
            AtomicInteger largest = new AtomicInteger();
            sim.tap((message, bytes) -> largest.accumulateAndGet(bytes, Math::max));
            sim.setFaults(Faults.HARSH);

            List<Action> asks = new ArrayList<>();
            for (Guest guest : crowd) {
                guest.player.walk(Vec3.of(140, 20));
                for (int number : Guest.upTo(8)) {
                    asks.add(guest.messages().send(Guest.ask(number)));
                    guest.messages().send(Guest.poster(number, LARGE));
                }
            }
            sim.run(ofSeconds(8));
            sim.settle();

            assertThat(largest.get()).isBetween(90_000, 256 << 10);
            assertThat(asks).allMatch(ask -> ask.reply(Answer.class).isPresent());
            assertThat(crowd).allSatisfy(guest -> {
                assertThat(guest.numbers(Note.class)).hasSize(8 * 4);
                assertThat(guest.numbers(Poster.class)).hasSize(8 * crowd.size());
            });
        });
    }

    @Test
    void backlogOfCommandsIsNotSentOverAndOver() {
        Fair.SETUP.run(2, sim -> {
            List<Guest> senders = crowd(sim, 3, 20);
            Guest recipient = Guest.join(sim, "recipient", 400, 400);
            AtomicInteger crossed = new AtomicInteger();
            sim.tap((message, bytes) -> crossed.addAndGet(message instanceof ToZone.Commands ? bytes : 0));

            for (Guest sender : senders) {
                // The Player then gets them all at once, and not as the client sends them.
                sim.lose(message -> message instanceof ToZone.Commands);
                Guest.upTo(100).forEach(i -> sender.messages().sendTo(recipient.id(), Guest.note(i, LARGE)));
                sim.run(ofMillis(100));
                sim.lose(message -> false);
                sim.run(ofSeconds(2));

                assertThat(recipient.numbers(Note.class, sender)).isEqualTo(Guest.upTo(100));
            }
            assertThat(crossed.get()).isBetween(100 * LARGE, 4 * 3 * 100 * LARGE);
        });
    }

    @Test
    void clientWhoseUnjudgedMessagesPileUpIsToldSo() {
        Fair.SETUP.run(1, sim -> {
            Guest sender = Guest.join(sim, "sender", 20, 20);
            sim.lose(ToZone.Commands.class::isInstance);

            Guest.upTo(250).forEach(i -> sender.messages().send(Guest.note(i, LARGE)));
            sim.run(ofMillis(200));
            assertThat(sender.player.isPlaying()).isTrue();

            Guest.upTo(20).forEach(i -> sender.messages().send(Guest.note(i, LARGE)));
            sim.run(ofMillis(200));
            assertThat(sender.player.client().disconnectCause().orElseThrow().farewell())
                    .contains(Farewell.FAREWELL_TOO_MANY);
        });
    }

    @Test
    void manySendersAtOnceDoNotCostTheRecipientItsSession() {
        Fair.SETUP.run(2, sim -> {
            List<Guest> senders = crowd(sim, 20, 20);
            Guest recipient = Guest.join(sim, "recipient", 400, 400);
            sim.lose(message -> message instanceof ToConnection.Letters);

            senders.forEach(sender ->
                    Guest.upTo(7).forEach(i -> sender.messages().sendTo(recipient.id(), Guest.note(i, LARGE))));
            sim.run(ofSeconds(1));
            sim.settle();

            assertThat(senders)
                    .allSatisfy(sender ->
                            assertThat(recipient.numbers(Note.class, sender)).isEqualTo(Guest.upTo(7)));
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 1_000, LARGE})
    void localMessagesKeepToTheBudgetByPriorityAndLeaveRoomForMotions(int characters) {
        Fair.SETUP.run(2, sim -> {
            List<Guest> chatterers = crowd(sim, 4, 20);
            Guest crier = Guest.join(sim, "crier", 50, 20);
            Guest listener = Guest.join(sim, "listener", 20, 22);
            sim.settle();
            crier.player.patrol(Vec3.of(50, 24), Vec3.of(50, 20));
            long before = listener.player.link().receivedBytes();

            for (int number : Guest.upTo(100)) {
                chatterers.forEach(guest -> {
                    guest.messages().send(Guest.murmur(2 * number, characters));
                    guest.messages().send(Guest.murmur(2 * number + 1, characters));
                });
                crier.messages().send(Shout.newBuilder().setNumber(number).build());
                sim.run(ofMillis(50));
                assertThat(errorM(listener, crier)).isLessThan(2.5);
            }
            sim.run(ofMillis(200));

            assertThat(listener.player.link().receivedBytes() - before).isBetween(4L * BUDGET, 6L * BUDGET);
            assertThat(listener.numbers(Shout.class)).isEqualTo(Guest.upTo(100));
            assertThat(chatterers)
                    .allSatisfy(guest ->
                            assertThat(listener.numbers(Murmur.class, guest)).isSorted());
            assertThat(sim.count(Counters.Event.LOCAL_MESSAGES_DROPPED)).isPositive();
        });
    }

    @Test
    void localMessagesBeyondWhatOneTickCarriesAreCounted() {
        Fair.SETUP.with("view.budget=100000000").run(3, sim -> {
            Guest sender = Guest.join(sim, "sender", 20, 20);
            Guest listener = Guest.join(sim, "listener", 22, 20);
            sim.settle();

            Guest.upTo(20).forEach(number -> sender.messages().send(Guest.murmur(number, LARGE)));
            sim.settle();

            assertThat(listener.numbers(Murmur.class)).isSorted().endsWith(18, 19, 20);
            assertThat(sim.count(Counters.Event.LOCAL_MESSAGES_DROPPED))
                    .isEqualTo(20 - listener.heard.size())
                    .isPositive();
        });
    }

    @Test
    void addressedMessagesPassTheBudgetAndDoNotFreezeTheView() {
        Fair.SETUP.run(2, sim -> {
            Guest sender = Guest.join(sim, "sender", 20, 20);
            Guest recipient = Guest.join(sim, "recipient", 30, 20);
            sim.settle();
            sender.player.patrol(Vec3.of(20, 24), Vec3.of(20, 20));

            for (int number : Guest.upTo(50)) {
                sender.messages().sendTo(recipient.id(), Guest.note(number, LARGE));
                sender.messages().send(Guest.poster(number, LARGE));
                sim.run(ofMillis(100));
                assertThat(errorM(recipient, sender)).isLessThan(2.5);
            }
            sim.settle();

            assertThat(recipient.numbers(Note.class)).isEqualTo(Guest.upTo(50));
            assertThat(recipient.numbers(Poster.class)).isEqualTo(Guest.upTo(50));
        });
    }

    @Test
    void clientThatPausesGetsAllThatWasAddressedToItAndOneThatFallsTooFarBehindIsToldSo() {
        Fair.SETUP.run(2, sim -> {
            Guest sender = Guest.join(sim, "sender", 20, 20);
            Guest paused = Guest.join(sim, "paused", 200, 20);
            Guest swamped = Guest.join(sim, "swamped", 400, 20);
            paused.player.link().stopReading(ofSeconds(8));
            swamped.player.link().stopReading(ofSeconds(8));

            for (int number : Guest.upTo(80)) {
                sender.messages().send(Guest.poster(number, LARGE));
                sender.messages().sendTo(swamped.id(), Guest.note(number, LARGE));
                sim.run(ofMillis(80));
            }
            sim.settle();

            assertThat(paused.numbers(Poster.class)).isEqualTo(Guest.upTo(80));
            assertThat(swamped.player.client().disconnectCause().orElseThrow().farewell())
                    .contains(Farewell.FAREWELL_TOO_SLOW);
            assertThat(sim.count(Farewell.FAREWELL_TOO_SLOW)).isEqualTo(1);
        });
    }

    private static List<Guest> crowd(Simulation sim, int size, double x) {
        return IntStream.range(0, size)
                .mapToObj(i -> Guest.join(sim, "guest " + i, x, 15 - i / 2.0))
                .toList();
    }

    private static double errorM(Guest viewer, Guest mover) {
        return viewer.player.sees(mover.id()).orElseThrow().groundDistanceTo(mover.player.position());
    }
}
