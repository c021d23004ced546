package dev.plesio.examples.arena;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Avatar;
import dev.plesio.examples.arena.v1.Bite;
import dev.plesio.examples.arena.v1.Cast;
import dev.plesio.examples.arena.v1.Fighter;
import dev.plesio.examples.arena.v1.JoinParty;
import dev.plesio.examples.arena.v1.Loot;
import dev.plesio.examples.arena.v1.Party;
import dev.plesio.examples.arena.v1.Strike;
import dev.plesio.examples.arena.v1.Wolf;
import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.TestNpc;
import dev.plesio.testkit.TestPlayer;
import dev.plesio.testkit.TestSetup;
import dev.plesio.testkit.TestWorld;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WolvesTest {
    /** On the border between two zones. */
    private static final Vec3 DEN = Vec3.of(128, 60);

    @Test
    void packKillsAnIdleFighterWhoRisesAtHome() {
        withDen(Map.of()).seeds(2).run(world -> {
            Vec3 home = Vec3.of(90, 60);
            TestPlayer ann = world.join("ann", home);
            ann.walkTo(Vec3.of(122, 60));

            world.runUntil(() -> ann.state(Fighter.class).getHealth() == 0);
            assertThat(ann.act(Cast.getDefaultInstance()).reason()).isEqualTo("you are dead");
            world.run(ofSeconds(4));

            assertThat(ann.received(Bite.class)).hasSizeGreaterThanOrEqualTo(10);
            assertThat(ann.state(Fighter.class).getHealth()).isEqualTo(100);
            assertThat(ann.position()).isEqualTo(home);
        });
    }

    @Test
    void slainWolfLeavesLootForItsKillerAndGrowsBack() {
        withDen(Map.of("wolves", "1", "health", "20")).seeds(2).run(world -> {
            TestPlayer ann = world.join("ann", DEN);
            TestPlayer bob = world.join("bob", Vec3.of(165, 60));
            ann.act(JoinParty.newBuilder().setName("red").build());

            slay(world, ann, world.npcs(Wolf.class).get(0));

            TestNpc loot = world.npcs(Loot.class).get(0);
            assertThat(ann.sees(loot)).isPresent();
            assertThat(bob.sees(loot)).isEmpty();
            assertThat(ann.state(Fighter.class).getKills()).isEqualTo(1);
            assertThat(world.group(Party.class, "red").state().getKills()).isEqualTo(1);

            world.run(ofSeconds(8));
            assertThat(bob.sees(loot)).isPresent();
            assertThat(world.npcs(Wolf.class)).isEmpty();

            world.run(ofSeconds(2));
            assertThat(world.npcs(Wolf.class)).hasSize(1);
        });
    }

    @Test
    void chillingBiteSlowsAFighterForAWhile() {
        withDen(Map.of("wolves", "1", "chills", "true")).run(world -> {
            Avatar ann = world.join("ann", DEN).client().avatar().orElseThrow();
            world.runUntil(() -> ann.maxSpeed() == 2.5);

            world.npcs(Wolf.class).get(0).arrange((zone, wolf) -> wolf.remove());
            world.run(ofSeconds(2));

            assertThat(ann.maxSpeed()).isEqualTo(6);
        });
    }

    /** Waits for the wolf to come, and strikes it dead. */
    static void slay(TestWorld world, TestPlayer player, TestNpc wolf) {
        while (wolf.exists()) {
            world.runUntil(() -> wolf.position().groundDistanceTo(player.position()) < 2);
            player.act(Strike.newBuilder().setTarget(wolf.id()).build());
            world.run(ofMillis(Melee.COOLDOWN_MS));
        }
    }

    private static TestSetup withDen(Map<String, String> properties) {
        return TestWorld.of(new Arena()).onFlatGround(new Place("Lair", "den", DEN, 0, 0, properties));
    }
}
