package dev.plesio.testkit.sim.persistence;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.game.Game;
import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.TestPlayer;
import dev.plesio.testkit.TestSetup;
import dev.plesio.testkit.TestWorld;
import dev.plesio.testkit.scripted.Ranger;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Where a saved character appears at its next login. */
class SavedPositionsTest {
    private static final Place GATE = new Place("gate", "", Vec3.of(15.5, 16), 1, 32, Map.of());
    private static final Vec3 ENTRANCE = Vec3.of(3, 8);
    private static final Vec3 VAULT = Vec3.of(28, 8);
    private static final TestSetup CRYPT = TestWorld.of(rules -> {
                rules.players(Ranger.class);
                rules.onZoneStart(zone -> zone.places("gate").forEach(zone::block));
            })
            .map("crypt", Terrain.flat(32, 100), GATE);

    private static final Place BRIDGE = new Place("bridge", "", Vec3.of(4.5, 1.5), 3, 1, Map.of());
    private static final Terrain RIVER = Terrain.drawn("...###......", "...###......", "...###......");

    @Test
    void loginIntoAnInstanceThatHasVanishedStartsAtItsEntrance() {
        CRYPT.seeds(2).run(world -> {
            leaveInTheVault(world);
            world.run(ofMinutes(1));
            world.setLossy(true);

            TestPlayer ann = world.join("ann");

            assertThat(ann.world().instance()).isEqualTo("red");
            assertThat(ann.position()).isEqualTo(ENTRANCE);
        });
    }

    @Test
    void loginIntoAnInstanceThatAnotherPlayerHasRecreatedStartsAtItsEntrance() {
        CRYPT.run(world -> {
            leaveInTheVault(world);
            world.restart(ofSeconds(1));
            enter(world, "bob");

            assertThat(world.join("ann").position()).isEqualTo(ENTRANCE);
        });
    }

    @Test
    void loginIntoTheSameInstanceStaysWhereItWas() {
        CRYPT.run(world -> {
            enter(world, "bob");
            leaveInTheVault(world);

            for (int login = 0; login < 2; login++) {
                world.run(ofMinutes(1));
                TestPlayer ann = world.join("ann");

                assertThat(ann.position().distanceTo(VAULT)).isLessThan(0.5);
                ann.leave();
            }
        });
    }

    @Test
    void loginOnABridgeThatAPersistentDoorHasOpenedStaysThere() {
        river(rules -> rules.lastingDoors("bridge")).run(world -> {
            leaveOnTheBridge(world);
            world.restart(ofSeconds(1));

            assertThat(world.join("ann").position()).isEqualTo(BRIDGE.centre());
        });
    }

    @Test
    void loginOnABridgeThatIsGoneStartsAtASpawnPoint() {
        river(rules -> {}).run(world -> {
            leaveOnTheBridge(world);
            world.restart(ofSeconds(1));

            assertThat(RIVER.isOpen(world.join("ann").position())).isTrue();
        });
    }

    private static TestSetup river(Game more) {
        return TestWorld.of(rules -> {
                    rules.players(Ranger.class);
                    more.define(rules);
                })
                .on(RIVER, BRIDGE);
    }

    private static void leaveOnTheBridge(TestWorld world) {
        TestPlayer ann = world.join("ann", Vec3.of(1, 1));
        ann.arrange((zone, me) -> {
            zone.open(BRIDGE);
            me.teleport(BRIDGE.centre());
        });
        ann.leave();
    }

    private static TestPlayer enter(TestWorld world, String name) {
        TestPlayer player = world.join(name, Vec3.of(5, 5));
        player.arrange((zone, me) -> me.teleport(zone.world("crypt").instance("red"), ENTRANCE));
        return player;
    }

    private static void leaveInTheVault(TestWorld world) {
        TestPlayer ann = enter(world, "ann");
        ann.arrange((zone, me) -> zone.open(GATE));
        ann.walkTo(VAULT);
        ann.leave();
    }
}
