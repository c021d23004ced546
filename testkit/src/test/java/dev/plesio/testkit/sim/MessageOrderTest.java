package dev.plesio.testkit.sim;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.world.Counters;
import dev.plesio.testkit.fair.Murmur;
import dev.plesio.testkit.fair.Note;
import dev.plesio.testkit.fair.Poster;
import java.util.List;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** One player circles the corner of four zones, and another stands by. Each sends the other all that it can. */
class MessageOrderTest {
    private static final int COUNT = 120;

    private record Pair(Guest circler, Guest stander) {
        void both(BiConsumer<Guest, Guest> senderAndRecipient) {
            senderAndRecipient.accept(circler, stander);
            senderAndRecipient.accept(stander, circler);
        }
    }

    @Test
    void onAHarshNetworkRemoteAndGlobalMessagesAllArriveAndNoMessageIsDoubledOrOvertaken() {
        Fair.SETUP.run(20, sim -> {
            Pair pair = talkRoundTheCorner(sim, Faults.HARSH);

            pair.both((sender, recipient) -> {
                assertThat(recipient.numbers(Note.class, sender)).isEqualTo(Guest.upTo(COUNT));
                assertThat(recipient.numbers(Poster.class, sender)).isEqualTo(Guest.upTo(COUNT));
                assertThat(recipient.numbers(Murmur.class, sender))
                        .isSorted()
                        .doesNotHaveDuplicates()
                        .hasSizeGreaterThan(COUNT / 2);
            });
            assertThat(postersHeardBy(pair.circler)).isEqualTo(postersHeardBy(pair.stander));
            assertThat(sim.count(Counters.Event.MESSAGES)).isEqualTo(2 + 2 * 3 * COUNT);
        });
    }

    @Test
    void onASoundNetworkNoLocalMessageIsLostAtAHandOff() {
        Fair.SETUP.run(
                10,
                sim -> talkRoundTheCorner(sim, Faults.NONE)
                        .both((sender, recipient) -> assertThat(recipient.numbers(Murmur.class, sender))
                                .isEqualTo(Guest.upTo(COUNT))));
    }

    @Test
    void acceptedMessageArrivesThoughItsSenderLeavesAtOnce() {
        Fair.SETUP.run(20, sim -> {
            Guest sender = Guest.join(sim, "sender", 20, 20);
            Guest recipient = Guest.join(sim, "recipient", 400, 400);
            sim.setFaults(Faults.HARSH);

            sender.messages().sendTo(recipient.id(), Guest.note(1, 0));
            sender.act(Guest.poster(2, 0));
            sender.player.leave();
            sim.run(ofSeconds(2));
            sim.settle();

            assertThat(recipient.heard).extracting(Guest.Heard::number).containsExactlyInAnyOrder(1, 2);
        });
    }

    private static Pair talkRoundTheCorner(Simulation sim, Faults faults) {
        Pair pair = new Pair(Guest.join(sim, "circler", 121, 121), Guest.join(sim, "stander", 140, 128));
        pair.both((guest, other) -> guest.enter("guild"));
        sim.settle();
        sim.setFaults(faults);
        pair.circler.player.patrol(Vec3.of(135, 121), Vec3.of(135, 135), Vec3.of(121, 135), Vec3.of(121, 121));

        for (int number : Guest.upTo(COUNT)) {
            pair.both((sender, recipient) -> {
                sender.messages().send(Guest.murmur(number, 0));
                sender.messages().sendTo(recipient.id(), Guest.note(number, 0));
                sender.messages().sendOn("guild", Guest.poster(number, 0));
            });
            sim.run(ofMillis(sim.random().nextInt(1, 300)));
        }
        sim.settle();

        assertThat(sim.count(Counters.Event.HANDOFFS)).isGreaterThanOrEqualTo(4);
        return pair;
    }

    private static List<String> postersHeardBy(Guest guest) {
        return guest.heard.stream()
                .filter(one -> one.type() == Poster.class)
                .map(one -> one.delivery().sender() + "/" + one.number())
                .toList();
    }
}
