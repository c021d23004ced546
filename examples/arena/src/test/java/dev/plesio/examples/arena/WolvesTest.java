package dev.plesio.examples.arena;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.Avatar;
import dev.plesio.examples.arena.combat.Melee;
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
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WolvesTest {
    private static final String DEMO_MAP = "zone-server/src/main/resources/dev/plesio/server/maps/saltmere.tmx";

    /** On the border between two zones. */
    private static final Vec3 DEN = Vec3.of(128, 60);

    @Test
    void packKillsAnIdleFighterWhoRespawnsAtHome() {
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
    void deadWolfDropsLootForItsKillerAndRespawns() {
        withDen(Map.of("wolves", "1", "health", "20")).seeds(2).run(world -> {
            TestPlayer ann = joinAwayFromHome(world);
            TestPlayer bob = world.join("bob", Vec3.of(165, 60));
            ann.act(JoinParty.newBuilder().setName("red").build());

            kill(world, ann, world.npcs(Wolf.class).get(0));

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
            Avatar ann = joinAwayFromHome(world).client().avatar().orElseThrow();
            world.runUntil(() -> ann.maxSpeed() == 2.5);

            world.npcs(Wolf.class).get(0).arrange((zone, wolf) -> wolf.remove());
            world.run(ofSeconds(2));

            assertThat(ann.maxSpeed()).isEqualTo(6);
        });
    }

    @Test
    void newcomerWhoWasKilledAtASpawnPointOfTheDemoIsThenLeftAlone() {
        Path map = Path.of(System.getProperty("plesio.root"), DEMO_MAP);
        TestWorld.of(new Arena()).set("world.map=" + map).nodes(1).run(world -> {
            List<Place> spawns = new ArrayList<>();
            world.arrange(
                    Vec3.of(228.5, 261.5), zone -> spawns.addAll(zone.world().places("spawn")));
            List<TestPlayer> newcomers = spawns.stream()
                    .map(spawn -> world.join(spawn.name(), spawn.centre()))
                    .toList();
            // As after a chase: the nearest pack is at the spawn point, and is targeting the fighter.
            for (TestNpc wolf : world.npcs(Wolf.class)) {
                newcomers.stream()
                        .filter(player -> player.position().groundDistanceTo(wolf.position()) < 28)
                        .findFirst()
                        .ifPresent(player -> wolf.arrange((zone, self) -> {
                            self.teleport(player.position());
                            self.setState(self.state(Wolf.class).toBuilder()
                                    .setGrudge(player.id())
                                    .build());
                        }));
            }
            world.run(ofSeconds(8));
            double deaths = world.metric("deaths", Map.of("victim", "fighter"));

            world.run(ofSeconds(15));

            assertThat(newcomers).hasSize(22);
            assertThat(deaths).isGreaterThanOrEqualTo(20);
            assertThat(world.metric("deaths", Map.of("victim", "fighter"))).isEqualTo(deaths);
        });
    }

    @Test
    void fighterWhoFleesHomeIsBittenNoMore() {
        withDen(Map.of("damage", "1")).run(world -> {
            Vec3 home = DEN.plus(Vec3.of(-23, 0));
            TestPlayer ann = world.join("ann", home);
            ann.walkTo(DEN);
            world.runUntil(() -> !ann.received(Bite.class).isEmpty());
            ann.walkTo(home);
            int bites = ann.received(Bite.class).size();

            world.run(ofSeconds(15));

            assertThat(ann.received(Bite.class)).hasSize(bites);
        });
    }

    private static TestPlayer joinAwayFromHome(TestWorld world) {
        TestPlayer ann = world.join("ann", Vec3.of(90, 60));
        ann.arrange((zone, player) -> player.teleport(zone.world(), DEN));
        return ann;
    }

    /** Waits for the wolf to approach, and strikes until it is dead. */
    static void kill(TestWorld world, TestPlayer player, TestNpc wolf) {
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
