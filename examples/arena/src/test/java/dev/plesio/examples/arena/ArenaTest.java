package dev.plesio.examples.arena;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Message;
import dev.plesio.client.Action;
import dev.plesio.examples.arena.v1.Cast;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.Follow;
import dev.plesio.examples.arena.v1.Herald;
import dev.plesio.examples.arena.v1.JoinParty;
import dev.plesio.examples.arena.v1.Joined;
import dev.plesio.examples.arena.v1.PartyChat;
import dev.plesio.examples.arena.v1.Rest;
import dev.plesio.examples.arena.v1.Say;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.SimPlayer;
import dev.plesio.testkit.sim.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArenaTest {
    private static final Setup ARENA = Setup.DEFAULT.playing(new Arena());

    @Test
    void spellsCostManaUnlessTheyFizzleAndOnlyThoseThatWorkAreSeen() {
        ARENA.run(5, sim -> {
            SimPlayer mage = sim.join("mage", Vec3.of(20, 20));
            SimPlayer witness = sim.join("witness", Vec3.of(22, 20));
            List<Cast> seen = heard(witness, Cast.class);
            sim.settle();

            List<String> reasons = Stream.generate(
                            () -> act(sim, mage, Cast.getDefaultInstance()).reason())
                    .limit(15)
                    .toList();
            sim.settle();

            assertThat(reasons)
                    .endsWith("not enough mana")
                    .filteredOn(String::isEmpty)
                    .hasSize(4);
            assertThat(reasons).isSubsetOf("", "the spell fizzles", "not enough mana");
            assertThat(seen).hasSize(4);
            assertThat(self(mage))
                    .isEqualTo(Fighter.newBuilder().setName("mage").setRenown(4).build());
            assertThat(mage.client().replica(witness.id()).orElseThrow().state().as(Fighter.class))
                    .contains(Fighter.newBuilder().setName("witness").build());
        });
    }

    @Test
    void restRefillsManaOnceInTenSeconds() {
        ARENA.run(1, sim -> {
            SimPlayer mage = sim.join("mage", Vec3.of(20, 20));
            assertThat(act(sim, mage, Rest.getDefaultInstance()).refusal()).isEmpty();
            cast(sim, mage);

            assertThat(act(sim, mage, Rest.getDefaultInstance()).reason()).isEqualTo("too soon to rest again");
            assertThat(self(mage).getMana()).isEqualTo(75);

            sim.run(ofSeconds(10));
            act(sim, mage, Rest.getDefaultInstance());
            assertThat(self(mage).getMana()).isEqualTo(100);
        });
    }

    @Test
    void everyoneHearsOnceOfAHundredthSpell() {
        ARENA.run(1, sim -> {
            SimPlayer mage = sim.join("mage", Vec3.of(20, 20));
            List<Herald> news = heard(sim.join("far", Vec3.of(400, 400)), Herald.class);

            for (int spell = 1; spell <= 101; spell++) {
                cast(sim, mage);
                if (spell % 4 == 0) {
                    sim.run(ofSeconds(10));
                    act(sim, mage, Rest.getDefaultInstance());
                }
            }
            sim.settle();

            assertThat(news).extracting(Herald::getText).containsExactly("mage is now a master of magic");
        });
    }

    @Test
    void talkIsTrimmedAndSilenceIsRefused() {
        ARENA.run(1, sim -> {
            SimPlayer talker = sim.join("talker", Vec3.of(20, 20));
            List<Say> said = heard(sim.join("witness", Vec3.of(22, 20)), Say.class);
            sim.settle();

            Action silence = talker.client()
                    .messages()
                    .send(Say.newBuilder().setText("  ").build());
            talker.client().messages().send(Say.newBuilder().setText(" hello ").build());
            sim.settle();

            assertThat(silence.reason()).isEqualTo("nothing to say");
            assertThat(said).extracting(Say::getText).containsExactly("hello");
        });
    }

    @Test
    void partyHearsOfNewMembersAndHasItsChatToItself() {
        ARENA.run(3, sim -> {
            SimPlayer first = sim.join("first", Vec3.of(20, 20));
            SimPlayer second = sim.join("second", Vec3.of(400, 400));
            SimPlayer outsider = sim.join("outsider", Vec3.of(22, 20));
            List<Joined> joined = heard(first, Joined.class);
            List<PartyChat> chat = heard(first, PartyChat.class);
            List<PartyChat> overheard = heard(outsider, PartyChat.class);
            act(sim, first, party("red"));
            act(sim, second, party("red"));
            PartyChat line = PartyChat.newBuilder().setText("psst").build();

            second.client().messages().sendOn("party/red", line);
            Action toEveryone = second.client().messages().send(line);
            act(sim, second, party(""));
            Action afterLeaving = second.client().messages().sendOn("party/red", line);
            sim.settle();

            assertThat(joined).extracting(Joined::getPlayer).containsExactly(first.id(), second.id());
            assertThat(chat).containsExactly(line);
            assertThat(overheard).isEmpty();
            assertThat(toEveryone.reason()).isEqualTo("party chat needs a party");
            assertThat(afterLeaving.refusal()).contains(Refusal.REFUSAL_WRONG_ADDRESS);
            assertThat(act(sim, first, party("r".repeat(33))).reason()).contains("at most 32 characters");
        });
    }

    @Test
    void fighterFollowsAtMostFiveOthersUntilItChangesParty() {
        ARENA.run(1, sim -> {
            SimPlayer fan = sim.join("fan", Vec3.of(20, 20));
            LongStream.rangeClosed(1, 5).forEach(other -> act(sim, fan, follow(other)));
            sim.settle();

            assertThat(fan.client().lists().contacts()).hasSize(5);
            assertThat(act(sim, fan, follow(5)).refusal()).isEmpty();
            assertThat(act(sim, fan, follow(6)).reason()).isEqualTo("a fighter follows at most 5 others");
            assertThat(act(sim, fan, follow(fan.id())).reason()).isEqualTo("follow someone else");

            act(sim, fan, party("red"));
            assertThat(fan.client().lists().contacts()).isEmpty();
        });
    }

    private static JoinParty party(String name) {
        return JoinParty.newBuilder().setName(name).build();
    }

    private static Follow follow(long player) {
        return Follow.newBuilder().setPlayer(player).build();
    }

    private static void cast(Simulation sim, SimPlayer mage) {
        String reason;
        do {
            reason = act(sim, mage, Cast.getDefaultInstance()).reason();
        } while (reason.equals("the spell fizzles"));
        assertThat(reason).isEmpty();
    }

    private static Action act(Simulation sim, SimPlayer player, Message message) {
        Action action = player.client().messages().send(message);
        sim.runUntil(() -> action.status() != Action.Status.PENDING);
        return action;
    }

    private static Fighter self(SimPlayer player) {
        return player.client().avatar().orElseThrow().state().as(Fighter.class).orElseThrow();
    }

    private static <M extends Message> List<M> heard(SimPlayer player, Class<M> type) {
        List<M> heard = new ArrayList<>();
        player.client().messages().on(type, (message, delivery) -> heard.add(message));
        return heard;
    }
}
