package dev.plesio.examples.arena;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Action;
import dev.plesio.examples.arena.economy.Inventory;
import dev.plesio.examples.arena.v1.Bolt;
import dev.plesio.examples.arena.v1.Cast;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.Found;
import dev.plesio.examples.arena.v1.Grab;
import dev.plesio.examples.arena.v1.JoinParty;
import dev.plesio.examples.arena.v1.Loot;
import dev.plesio.examples.arena.v1.Strike;
import dev.plesio.examples.arena.v1.Wolf;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.TestEntity;
import dev.plesio.testkit.TestNpc;
import dev.plesio.testkit.TestPlayer;
import dev.plesio.testkit.TestSetup;
import dev.plesio.testkit.TestWorld;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The border between two zones, and two nodes, is at x = 128. */
class CombatTest {
    private static final TestSetup ARENA = TestWorld.of(new Arena()).set("game-settings.fizzle-chance=0");

    @Test
    void strikeKnocksBackAStrangerButSparesAFriend() {
        ARENA.run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(127, 20));
            TestPlayer bob = world.join("bob", Vec3.of(129, 20));
            TestPlayer friend = world.join("friend", Vec3.of(126, 20));
            ann.act(JoinParty.newBuilder().setName("red").build());
            friend.act(JoinParty.newBuilder().setName("red").build());

            assertThat(ann.act(strikeAt(friend)).reason()).isEqualTo("not a foe");
            assertThat(ann.act(strikeAt(bob)).refusal()).isEmpty();
            assertThat(ann.act(strikeAt(bob)).reason()).isEqualTo("too soon");
            world.run(ofSeconds(1));

            assertThat(bob.state(Fighter.class).getHealth()).isBetween(80, 84);
            assertThat(bob.position().distanceTo(Vec3.of(131, 20))).isLessThan(0.1);
            assertThat(ann.act(strikeAt(bob)).reason()).isEqualTo("out of reach");
        });
    }

    @Test
    void strikeOnASlowLinkHitsARunnerWhereTheScreenHadIt() {
        ARENA.seeds(3).run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(126, 20));
            TestPlayer runner = world.join("runner", Vec3.of(110, 21));
            ann.setPing(ofMillis(300));
            world.run(ofSeconds(20));
            runner.startWalkingTo(Vec3.of(160, 21));

            world.runUntil(() -> ann.sees(runner).orElseThrow().position().x() > 127.9);

            assertThat(ann.act(strikeAt(runner)).refusal()).isEmpty();
        });
    }

    @Test
    void boltsHurtAWolfOverABorderOrEndAtTheirRangeOrAWall() {
        ARENA.set("game-settings.wolf-speed=0.01").run(world -> {
            TestPlayer mage = world.join("mage", Vec3.of(120, 0));
            TestNpc wolf = world.spawn(Wolf.newBuilder().setHealth(60).build(), Vec3.of(135, 0));

            for (float heading : new float[] {0, 1, -1}) {
                assertThat(mage.act(Cast.newBuilder().setHeading(heading).build())
                                .refusal())
                        .isEmpty();
            }
            world.run(ofSeconds(2));

            assertThat(wolf.state(Wolf.class).getHealth()).isEqualTo(35);
            assertThat(world.npcs(Bolt.class)).isEmpty();
        });
    }

    @Test
    void castCostsManaUnlessItFizzles() {
        ARENA.set("game-settings.fizzle-chance=0.5").run(world -> {
            TestPlayer mage = world.join("mage");
            assertThat(mage.act(Cast.newBuilder().setHeading(Float.NaN).build()).reason())
                    .isEqualTo("aim somewhere");

            List<String> reasons = Stream.generate(() -> {
                        world.run(ofMillis(200));
                        return mage.act(Cast.getDefaultInstance()).reason();
                    })
                    .limit(25)
                    .toList();

            assertThat(reasons).containsOnly("", "the spell fizzles", "not enough mana");
            assertThat(reasons).filteredOn(String::isEmpty).hasSizeBetween(4, 6);
        });
    }

    @Test
    void twoWhoGrabTheSameLootGetItOnceBetweenThem() {
        ARENA.seeds(5).run(world -> {
            List<TestPlayer> rivals = List.of(world.join("ann", Vec3.of(127, 20)), world.join("bob", Vec3.of(129, 20)));
            TestNpc loot = world.spawn(Loot.newBuilder().setGold(5).build(), Vec3.of(128, 20));
            Grab grab = Grab.newBuilder().setLoot(loot.id()).build();
            assertThat(world.join("far", Vec3.of(135, 20)).act(grab).reason()).isEqualTo("out of reach");
            world.setLossy(true);

            List<Action> grabs = rivals.stream()
                    .map(rival -> rival.client().messages().send(grab))
                    .toList();
            world.run(ofSeconds(6));

            assertThat(grabs)
                    .extracting(Action::status)
                    .containsExactlyInAnyOrder(Action.Status.ACCEPTED, Action.Status.REFUSED);
            assertThat(grabs.stream().flatMap(action -> action.reply(Found.class).stream()))
                    .containsExactly(Found.newBuilder().setGold(5).build());
            assertThat(rivals)
                    .extracting(rival -> rival.holdings().count(Inventory.GOLD))
                    .containsExactlyInAnyOrder(100L, 105L);
        });
    }

    private static Strike strikeAt(TestEntity target) {
        return Strike.newBuilder().setTarget(target.id()).build();
    }
}
