package dev.plesio.testkit.sim.levels;

import static dev.plesio.testkit.sim.levels.Village.BACK_DOOR;
import static dev.plesio.testkit.sim.levels.Village.DOWNSTAIRS;
import static dev.plesio.testkit.sim.levels.Village.FIELD;
import static dev.plesio.testkit.sim.levels.Village.FRONT_DOOR;
import static dev.plesio.testkit.sim.levels.Village.ON_BRIDGE;
import static dev.plesio.testkit.sim.levels.Village.OUTSIDE;
import static dev.plesio.testkit.sim.levels.Village.TOWER_TOP;
import static dev.plesio.testkit.sim.levels.Village.UNDER_BRIDGE;
import static dev.plesio.testkit.sim.levels.Village.UPSTAIRS;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.plesio.game.Entity;
import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.testkit.TestNpc;
import dev.plesio.testkit.TestPlayer;
import dev.plesio.testkit.TestSetup;
import dev.plesio.testkit.TestWorld;
import dev.plesio.testkit.scripted.Arrow;
import dev.plesio.testkit.scripted.Beast;
import dev.plesio.testkit.scripted.Ranger;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RulesInLevelsTest {
    private static final Beast BEAST = Beast.getDefaultInstance();
    private static final Arrow CRATE = Arrow.getDefaultInstance();

    private final List<String> log = new ArrayList<>();

    private final TestSetup village = Village.playing(rules -> {
        rules.players(Ranger.class).onEnter("bedroom", (zone, player, place) -> log.add("entered"));
        rules.npcs(Beast.class).onArrive((zone, npc) -> log.add("arrived"));
        rules.npcs(Arrow.class).solid(2, 2, 2);
    });

    @Test
    void anNpcClimbsTheStairsAcrossABorderAndNodesWithItsFeetOnThem() {
        village.seeds(2).run(world -> {
            TestPlayer ann = world.join("ann", OUTSIDE);
            TestNpc beast = world.spawn(BEAST, OUTSIDE);

            List<Vec3> path = walk(world, beast, UPSTAIRS);

            assertThat(path)
                    .filteredOn(point -> point.y() > 7.8 && point.x() > 126.5 && point.x() < 133)
                    .isNotEmpty()
                    .allSatisfy(point -> assertThat(point.z()).isCloseTo((point.x() - 126) * 0.4 + 0.1, within(0.4)));
            world.run(ofSeconds(1));
            assertThat(ann.sees(beast).orElseThrow().position().distanceTo(UPSTAIRS))
                    .isLessThan(0.1);
        });
    }

    @Test
    void anNpcGoesOverOrUnderTheBridgeAsItsGoalSays() {
        village.run(world -> {
            world.join("ann", UNDER_BRIDGE);
            TestNpc beast = world.spawn(BEAST, new Vec3(55, 10, 0));

            assertThat(walk(world, beast, new Vec3(55, 30, 0))).allMatch(point -> point.z() < 0.1);
            assertThat(walk(world, beast, ON_BRIDGE)).anyMatch(point -> Math.abs(point.x() - 55) > 12);
            beast.arrange((zone, npc) -> assertThat(npc.walkTo(TOWER_TOP)).isFalse());
        });
    }

    @Test
    void anNpcGoesRoundASolidEntityButNotOneOnAnotherFloor() {
        village.run(world -> {
            world.join("ann", UNDER_BRIDGE);
            world.spawn(CRATE, UNDER_BRIDGE);

            assertThat(walk(world, world.spawn(BEAST, new Vec3(55, 15, 0)), new Vec3(55, 30, 0)))
                    .noneMatch(point -> Math.abs(point.x() - 55) < 1 && Math.abs(point.y() - 22) < 1);
            assertThat(walk(world, world.spawn(BEAST, new Vec3(51, 22, 4)), new Vec3(59, 22, 4)))
                    .allMatch(point -> Math.abs(point.y() - 22) < 0.1);
        });
    }

    @Test
    void anNpcTakesTheBackDoorIfTheFrontDoorClosesAndNoneIfBothAre() {
        village.run(world -> {
            world.join("ann", OUTSIDE);
            TestNpc beast = world.spawn(BEAST, new Vec3(123, -19, 0));
            beast.arrange((zone, npc) -> npc.walkTo(DOWNSTAIRS));
            world.arrange(FRONT_DOOR, zone -> zone.block(Place.around(FRONT_DOOR, 2, 0.2)));

            assertThat(follow(world, beast, DOWNSTAIRS)).anyMatch(point -> point.distanceTo(BACK_DOOR) < 1);

            world.arrange(BACK_DOOR, zone -> zone.block(Place.around(BACK_DOOR, 2, 0.2)));
            beast.arrange((zone, npc) -> assertThat(npc.walkTo(OUTSIDE)).isFalse());
        });
    }

    @Test
    void aProjectileEndsAtAWallOnEveryScreen() {
        village.run(world -> {
            TestPlayer ann = world.join("ann", OUTSIDE);
            TestNpc bolt = world.spawn(BEAST, new Vec3(126, -10, 1));
            bolt.arrange((zone, npc) -> npc.flyTo(new Vec3(126, 30, 1)));
            world.run(ofSeconds(8));

            assertThat(log).containsExactly("arrived");
            assertThat(bolt.position().y()).isBetween(-0.5, 0.0);
            assertThat(ann.sees(bolt).orElseThrow().position().y()).isBetween(-0.5, 0.0);
        });
    }

    @Test
    void reachAndSightDoNotPassThroughAFloor() {
        village.run(world -> {
            TestPlayer ann = world.join("ann", DOWNSTAIRS);
            TestPlayer bob = world.join("bob", UPSTAIRS);

            ann.arrange((zone, player) -> {
                Entity above = zone.find(bob.id()).orElseThrow();
                assertThat(player.distanceTo(above)).isEqualTo(3);
                assertThat(above.distanceTo(player)).isEqualTo(3);
                assertThat(zone.near(player.position(), 2)).isEmpty();
                assertThat(zone.near(player.position(), 3.5)).hasSize(1);
                assertThat(zone.along(DOWNSTAIRS, UPSTAIRS, 0.5)).isEmpty();
                assertThat(zone.along(UPSTAIRS.plus(Vec3.of(5, 0)), UPSTAIRS, 0.5))
                        .hasSize(1);
                assertThat(zone.hasLineOfSight(DOWNSTAIRS, UPSTAIRS)).isFalse();
                assertThat(zone.hasLineOfSight(DOWNSTAIRS, DOWNSTAIRS.plus(Vec3.of(5, 0))))
                        .isTrue();
            });
        });
    }

    @Test
    void rulesCastRaysAndFindFloors() {
        village.run(world -> {
            TestPlayer ann = world.join("ann", UNDER_BRIDGE);
            TestNpc crate = world.spawn(CRATE, new Vec3(55, 30, 0));

            ann.arrange((zone, player) -> {
                assertThat(zone.floorUnder(new Vec3(55, 22, 50)).orElseThrow().z())
                        .isCloseTo(4, within(1e-4));
                assertThat(zone.floorUnder(new Vec3(55, 22, 2)).orElseThrow().z())
                        .isCloseTo(0, within(1e-4));
                assertThat(zone.floorUnder(new Vec3(55, 30, 9)).orElseThrow().z())
                        .isCloseTo(2, within(1e-4));
                assertThat(zone.floorUnder(new Vec3(55, 45, 9))).isEmpty();
                assertThat(zone.castRay(new Vec3(55, 22, 1), new Vec3(55, 22, 9))
                                .orElseThrow()
                                .z())
                        .isCloseTo(3.7, within(1e-4));
                assertThat(zone.castRay(new Vec3(55, 22, 2.5), new Vec3(55, 1e9, 2.5)))
                        .isEmpty();
                assertThat(zone.along(UNDER_BRIDGE, new Vec3(55, 35, 0), 0.1))
                        .extracting(Entity::id)
                        .containsExactly(crate.id());
                assertThat(zone.hasLineOfSight(UNDER_BRIDGE, crate.position())).isTrue();
                assertThat(zone.isOpen(crate.position())).isFalse();
                assertThatThrownBy(() -> player.teleport(new Vec3(55, 22, -3))).hasMessageContaining("no floor");
            });
        });
    }

    @Test
    void aPlaceUpstairsIsNotEnteredFromBelow() {
        village.run(world -> {
            TestPlayer ann = world.join("ann", FIELD);
            ann.walkTo(DOWNSTAIRS);
            ann.jump();
            assertThat(log).isEmpty();

            ann.walkTo(UPSTAIRS);
            assertThat(log).containsExactly("entered");
        });
    }

    private static List<Vec3> walk(TestWorld world, TestNpc npc, Vec3 goal) {
        npc.arrange((zone, self) -> assertThat(self.walkTo(goal)).isTrue());
        return follow(world, npc, goal);
    }

    /** The positions that an NPC passes until it is at its goal. */
    private static List<Vec3> follow(TestWorld world, TestNpc npc, Vec3 goal) {
        List<Vec3> path = new ArrayList<>();
        while (npc.position().distanceTo(goal) > 0.1) {
            assertThat(path).hasSizeLessThan(1_000);
            path.add(npc.position());
            world.run(ofMillis(50));
        }
        return path;
    }
}
