package dev.plesio.examples.arena;

import static dev.plesio.examples.arena.Stories.DEN;
import static dev.plesio.examples.arena.Stories.act;
import static dev.plesio.examples.arena.Stories.arena;
import static dev.plesio.examples.arena.Stories.await;
import static dev.plesio.examples.arena.Stories.den;
import static dev.plesio.examples.arena.Stories.heard;
import static dev.plesio.examples.arena.Stories.inView;
import static dev.plesio.examples.arena.Stories.joinParty;
import static dev.plesio.examples.arena.Stories.self;
import static dev.plesio.examples.arena.Stories.slay;
import static dev.plesio.examples.arena.Stories.strike;
import static dev.plesio.examples.arena.Stories.walk;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Action;
import dev.plesio.client.Avatar;
import dev.plesio.client.Replica;
import dev.plesio.examples.arena.v1.Bite;
import dev.plesio.examples.arena.v1.Bolt;
import dev.plesio.examples.arena.v1.Cast;
import dev.plesio.examples.arena.v1.Found;
import dev.plesio.examples.arena.v1.Grab;
import dev.plesio.examples.arena.v1.Loot;
import dev.plesio.examples.arena.v1.Wolf;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.sim.Faults;
import dev.plesio.testkit.sim.Setup;
import dev.plesio.testkit.sim.SimPlayer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CombatTest {
    private static final Setup LONE_WOLF = arena(den(Map.of("wolves", "1")));
    private static final Vec3 NEAR_DEN = DEN.plus(Vec3.of(-6, 0));

    @Test
    void packKillsAnIdleFighterWhoRisesAtHome() {
        arena(den(Map.of())).run(2, sim -> {
            Vec3 home = DEN.plus(Vec3.of(-40, 0));
            SimPlayer ann = sim.join("ann", home);
            List<Bite> bites = heard(ann, Bite.class);
            walk(sim, ann, NEAR_DEN);

            sim.runUntil(() -> self(ann).getHealth() == 0);
            assertThat(act(sim, ann, Cast.getDefaultInstance()).reason()).isEqualTo("you are dead");
            sim.run(ofSeconds(4));

            assertThat(bites).hasSizeGreaterThanOrEqualTo(10);
            assertThat(self(ann).getHealth()).isEqualTo(100);
            assertThat(ann.position().distanceTo(home)).isLessThan(0.1);
            assertThat(ann.experience().corrections()).isEmpty();
        });
    }

    @Test
    void slainWolfGrowsBack() {
        LONE_WOLF.run(2, sim -> {
            SimPlayer ann = sim.join("ann", NEAR_DEN);
            slay(sim, ann, 1);

            sim.run(ofSeconds(8));
            assertThat(inView(ann, Wolf.class)).isEmpty();
            sim.run(ofSeconds(3));
            assertThat(inView(ann, Wolf.class)).hasSize(1);
        });
    }

    @Test
    void strikeKnocksBackAStrangerButSparesAFriend() {
        arena().run(2, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(127, 20));
            SimPlayer bob = sim.join("bob", Vec3.of(129, 20));
            SimPlayer friend = sim.join("friend", Vec3.of(126, 20));
            joinParty(sim, ann, "red");
            joinParty(sim, friend, "red");
            sim.run(ofSeconds(1));

            assertThat(strike(sim, ann, friend.id()).reason()).isEqualTo("not a foe");
            assertThat(strike(sim, ann, bob.id()).refusal()).isEmpty();
            assertThat(strike(sim, ann, bob.id()).reason()).isEqualTo("too soon");
            sim.run(ofSeconds(1));

            assertThat(self(bob).getHealth()).isBetween(80, 84);
            assertThat(bob.position().distanceTo(Vec3.of(131, 20))).isLessThan(0.1);
            assertThat(strike(sim, ann, bob.id()).reason()).isEqualTo("out of reach");
        });
    }

    @Test
    void strikeOnASlowLinkHitsARunnerWhereTheScreenHadIt() {
        arena().run(3, sim -> {
            SimPlayer ann = sim.join("ann", Vec3.of(126, 20));
            SimPlayer runner = sim.join("runner", Vec3.of(110, 21));
            ann.link().delay(150, 0);
            sim.run(ofSeconds(20));
            runner.walk(Vec3.of(160, 21));

            sim.runUntil(() -> ann.sees(runner.id()).orElseThrow().x() > 127.9);

            assertThat(strike(sim, ann, runner.id()).refusal()).isEmpty();
        });
    }

    @Test
    void boltFliesOverABorderAndHurtsAWolf() {
        LONE_WOLF
                .with("game-settings.fizzle-chance=0", "game-settings.wolf-speed=0.01")
                .run(2, sim -> {
                    SimPlayer mage = sim.join("mage", DEN.plus(Vec3.of(-15, 0)));
                    Replica wolf = await(sim, mage, Wolf.class);

                    act(sim, mage, Cast.newBuilder().setHeading(0).build());
                    act(sim, mage, Cast.newBuilder().setHeading(1).build());
                    sim.run(ofSeconds(2));

                    assertThat(wolf.state().as(Wolf.class))
                            .contains(Wolf.newBuilder().setHealth(35).build());
                    assertThat(inView(mage, Bolt.class)).isEmpty();
                });
    }

    @Test
    void boltThatIsShotIntoAWallIsGone() {
        arena().with("game-settings.fizzle-chance=0").run(1, sim -> {
            SimPlayer mage = sim.join("mage", Vec3.of(20, 0));

            assertThat(act(sim, mage, Cast.newBuilder().setHeading(-1.5f).build())
                            .refusal())
                    .isEmpty();
            sim.run(ofSeconds(2));

            assertThat(inView(mage, Bolt.class)).isEmpty();
        });
    }

    @Test
    void castCostsManaUnlessItFizzles() {
        arena().with("game-settings.fizzle-chance=0.5").run(1, sim -> {
            SimPlayer mage = sim.join("mage", Vec3.of(20, 20));
            assertThat(act(sim, mage, Cast.newBuilder().setHeading(Float.NaN).build())
                            .reason())
                    .isEqualTo("aim somewhere");

            List<String> reasons = Stream.generate(() -> {
                        sim.run(Duration.ofMillis(200));
                        return act(sim, mage, Cast.getDefaultInstance()).reason();
                    })
                    .limit(25)
                    .toList();

            assertThat(reasons).containsOnly("", "the spell fizzles", "not enough mana");
            assertThat(reasons).filteredOn(String::isEmpty).hasSizeBetween(4, 6);
        });
    }

    @Test
    void chillingBiteSlowsAFighterForAWhile() {
        arena(den(Map.of("wolves", "1", "chills", "true", "health", "1"))).run(1, sim -> {
            SimPlayer ann = sim.join("ann", NEAR_DEN);
            Avatar avatar = ann.client().avatar().orElseThrow();
            sim.runUntil(() -> avatar.maxSpeed() == 2.5);

            slay(sim, ann, 1);
            sim.run(ofSeconds(3));

            assertThat(avatar.maxSpeed()).isEqualTo(6);
        });
    }

    @Test
    void lootIsTheKillersAtFirstAndThenGoesToOneOfTwoWhoGrabIt() {
        LONE_WOLF.with("game-settings.wolf-respawn-seconds=100").run(5, sim -> {
            SimPlayer ann = sim.join("ann", NEAR_DEN);
            SimPlayer bob = sim.join("bob", DEN.plus(Vec3.of(35, 0)));
            slay(sim, ann, 1);
            Replica loot = await(sim, ann, Loot.class);
            Grab grab = Grab.newBuilder().setLoot(loot.id()).build();
            sim.run(ofSeconds(1));
            assertThat(inView(bob, Loot.class)).isEmpty();
            assertThat(act(sim, bob, grab).reason()).isEqualTo("out of reach");
            walk(sim, ann, loot.position());
            walk(sim, bob, loot.position());
            sim.run(ofSeconds(1));
            assertThat(inView(bob, Loot.class)).hasSize(1);

            sim.setFaults(Faults.HARSH);
            List<Action> grabs = List.of(
                    ann.client().messages().send(grab), bob.client().messages().send(grab));
            sim.run(ofSeconds(6));

            assertThat(grabs)
                    .extracting(Action::status)
                    .containsExactlyInAnyOrder(Action.Status.ACCEPTED, Action.Status.REFUSED);
            assertThat(grabs.stream().flatMap(action -> action.reply(Found.class).stream()))
                    .containsExactly(Found.newBuilder().setGold(5).build());
            assertThat(self(ann).getGold() + self(bob).getGold()).isEqualTo(5);
        });
    }
}
