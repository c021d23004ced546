package dev.plesio.testkit.sim.levels;

import static dev.plesio.testkit.sim.levels.Village.DOWNSTAIRS;
import static dev.plesio.testkit.sim.levels.Village.FIELD;
import static dev.plesio.testkit.sim.levels.Village.IN_POOL;
import static dev.plesio.testkit.sim.levels.Village.ON_BRIDGE;
import static dev.plesio.testkit.sim.levels.Village.OUTSIDE;
import static dev.plesio.testkit.sim.levels.Village.TOWER_TOP;
import static dev.plesio.testkit.sim.levels.Village.UPSTAIRS;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.plesio.game.Landing;
import dev.plesio.game.Verdict;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Refusal;
import dev.plesio.testkit.TestNpc;
import dev.plesio.testkit.TestPlayer;
import dev.plesio.testkit.TestSetup;
import dev.plesio.testkit.TestWorld;
import dev.plesio.testkit.scripted.Arrow;
import dev.plesio.testkit.scripted.Ranger;
import dev.plesio.testkit.scripted.RunAction;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class MovesInLevelsTest {
    private final List<Landing> landings = new ArrayList<>();
    private final List<Vec3> actedAt = new ArrayList<>();

    private final TestSetup village = Village.playing(rules -> {
        rules.messages(Ranger.getDescriptor().getFile());
        rules.players(Ranger.class).onLand((zone, player, landing) -> landings.add(landing));
        rules.npcs(Arrow.class).solid(2, 2, 1);
        rules.onAction(RunAction.class, (zone, player, action) -> {
            actedAt.add(player.position());
            return Verdict.accept();
        });
    });

    @Test
    void aPlayerStartsOnTheFloorUnderTheSpawnPoint() {
        village.run(world -> assertThat(world.join("ann").position()).isEqualTo(FIELD));
    }

    @Test
    void stairsRampsAndJumpsAcrossABorderAreNeverCorrected() {
        village.seeds(3).run(world -> {
            TestPlayer ann = world.join("ann", OUTSIDE);
            TestPlayer bob = world.join("bob", DOWNSTAIRS);
            world.setLossy(true);
            ann.walkTo(UPSTAIRS);
            ann.jump(Vec3.of(6, 0));
            world.setLossy(false);
            world.run(ofSeconds(3));
            assertThat(bob.sees(ann).orElseThrow().position().z()).isCloseTo(3, within(0.26));
            ann.walkTo(ON_BRIDGE);
            assertThat(ann.position().distanceTo(ON_BRIDGE)).isLessThan(0.3);
            ann.jump(Vec3.of(0, 6));
            assertThat(ann.position().z()).isCloseTo(0, within(0.26));
            assertThat(ann.corrections()).isEmpty();
        });
    }

    @Test
    void aLongFallIsAcceptedAndItsLandingReportedOnce() {
        village.run(world -> {
            TestPlayer ann = world.join("ann", TOWER_TOP);
            ann.jump(Vec3.of(5, 0));
            world.run(ofSeconds(10));

            assertThat(ann.corrections()).isEmpty();
            assertThat(landings).singleElement().satisfies(landing -> {
                assertThat(landing.heightM()).isCloseTo(61.27, within(0.4));
                assertThat(landing.speed()).isCloseTo(Math.sqrt(2 * 9.81 * 61.27), within(0.2));
            });
        });
    }

    @Test
    void aClientThatDeniesItsVelocityLandsAsHard() {
        village.run(world -> {
            TestPlayer ann = world.join("ann", new Vec3(20, 10, 40));
            ann.frames(
                    ofSeconds(3),
                    (avatar, seconds) -> avatar.moveTo(
                            new Vec3(20, 10, Math.max(0, avatar.position().z() - 30 * seconds)), Vec3.ZERO));

            assertThat(landings)
                    .singleElement()
                    .satisfies(landing -> assertThat(landing.heightM()).isGreaterThan(39));
        });
    }

    @Test
    void standingOnALedgeWithTheFeetOverTheDropIsNotHovering() {
        village.run(world -> {
            TestPlayer ann = world.join("ann", TOWER_TOP);
            ann.flyTo(new Vec3(4.3, 2, 59.9));
            world.run(ofSeconds(20));

            assertThat(ann.corrections()).isEmpty();
            assertThat(ann.position().z()).isGreaterThan(59);
        });
    }

    @Test
    void aSolidEntityCanBeStoodOnAndFallenFromWhenItGoes() {
        village.run(world -> {
            TestPlayer ann = world.join("ann", new Vec3(124.5, 20, 0));
            ann.setPing(ofMillis(300));
            TestNpc crate = world.spawn(Arrow.getDefaultInstance(), new Vec3(128, 20, 0));
            world.run(ofSeconds(5));
            ann.jump(Vec3.of(4.6, 0));
            world.run(ofSeconds(14));
            assertThat(ann.position().z()).isCloseTo(1, within(0.26));

            crate.arrange((zone, npc) -> npc.remove());
            world.run(ofSeconds(2));
            assertThat(ann.position().z()).isCloseTo(0, within(0.26));
            assertThat(ann.corrections()).isEmpty();
        });
    }

    @Test
    void walkingThroughAWallOrASolidIsRefused() {
        village.run(world -> {
            TestPlayer ann = world.join("ann", new Vec3(130, -2, 0));
            TestPlayer bob = world.join("bob", FIELD);
            world.spawn(Arrow.getDefaultInstance(), FIELD.plus(Vec3.of(3, 0)));
            world.run(ofSeconds(5));
            push(ann, Vec3.of(0, 5), 5);
            push(bob, Vec3.of(5, 0), 5);
            world.run(ofSeconds(1));

            assertThat(ann.corrections()).contains(Refusal.REFUSAL_THROUGH_WALL);
            assertThat(ann.position().y()).isLessThan(0);
            assertThat(bob.corrections()).contains(Refusal.REFUSAL_THROUGH_WALL);
            assertThat(bob.position().x()).isLessThan(22);
        });
    }

    @Test
    void aShortHopThroughAFloorIsRefusedByName() {
        village.run(world -> {
            TestPlayer ann = world.join("ann", UPSTAIRS);
            ann.frame((avatar, seconds) -> avatar.moveTo(UPSTAIRS.minus(new Vec3(0, 0, 1.5)), Vec3.ZERO));
            world.run(ofSeconds(1));

            assertThat(ann.corrections()).containsOnly(Refusal.REFUSAL_THROUGH_FLOOR);
            assertThat(ann.position().z()).isCloseTo(3, within(0.02));
        });
    }

    @Test
    void jumpingInTheAirGainsNoMoreThanTheAllowanceHoweverOftenItIsTried() {
        village.run(world -> {
            TestPlayer ann = world.join("ann", FIELD);

            assertThat(push(ann, new Vec3(0, 0, 5), 10)).isLessThan(1.28 + 0.5);
            assertThat(ann.corrections()).contains(Refusal.REFUSAL_JUMP_IN_AIR);
        });
    }

    @Test
    void walkingOnAirEndsOnTheFloorNearTheLedge() {
        village.run(world -> {
            TestPlayer ann = world.join("ann", TOWER_TOP);
            ann.flyTo(new Vec3(60, 2, 60));

            assertThat(ann.corrections()).containsOnly(Refusal.REFUSAL_HOVERING);
            assertThat(ann.position().z()).isCloseTo(0, within(0.02));
            double longestJumpM = 0.4 + 6 * 2 * 5 / 9.81;
            assertThat(ann.position().x() - 4).isLessThan(longestJumpM + 2.5);
        });
    }

    @Test
    void anActionWhileHoveringIsDoneFromTheFloor() {
        village.run(world -> {
            TestPlayer ann = world.join("ann", FIELD);
            ann.flyTo(FIELD.plus(new Vec3(0, 0, 1.2)));
            world.run(ofSeconds(2));
            ann.act(RunAction.getDefaultInstance());

            assertThat(actedAt).containsExactly(FIELD);
            assertThat(ann.corrections()).containsOnly(Refusal.REFUSAL_HOVERING);
        });
    }

    @Test
    void aPlayerWhoSendsNothingInTheAirIsPutDown() {
        village.set("reckoning.heartbeat=60s").run(world -> {
            TestPlayer ann = world.join("ann", FIELD);
            ann.flyTo(FIELD.plus(new Vec3(0, 0, 1.2)));
            world.run(ofSeconds(6));

            assertThat(ann.position().z()).isCloseTo(0, within(0.02));
            assertThat(ann.client().avatar().orElseThrow().position().z()).isCloseTo(0, within(0.02));
        });
    }

    @Test
    void whoeverFallsOutOfTheLevelIsPutBackWhereItLastStood() {
        village.run(world -> {
            TestPlayer ann = world.join("ann", new Vec3(-19, 0, 0));
            ann.jump(Vec3.of(-3, 0));

            assertThat(ann.corrections()).containsOnly(Refusal.REFUSAL_OUTSIDE_WORLD);
            assertThat(ann.position().distanceTo(new Vec3(-19, 0, 0))).isLessThan(1);
        });
    }

    @Test
    void aPlayerMayFlyAcrossBordersUntilThatIsWithdrawn() {
        village.run(world -> {
            TestPlayer ann = world.join("ann", OUTSIDE);
            ann.arrange((zone, player) -> player.allowFlying(true));
            ann.flyTo(new Vec3(150, -5, 30));
            world.run(ofSeconds(20));
            ann.arrange((zone, player) -> player.allowFlying(false));
            ann.flyTo(new Vec3(150, -5, 40));
            assertThat(ann.corrections()).isEmpty();
            assertThat(ann.position().z()).isCloseTo(40, within(0.26));

            world.run(ofSeconds(10));
            assertThat(ann.position().z()).isCloseTo(0, within(0.02));
        });
    }

    @Test
    void aPlayerMaySwimOnlyInWaterAndOnlyIfAllowed() {
        village.run(world -> {
            TestPlayer ann = world.join("ann", Vec3.of(85, 5));
            TestPlayer bob = world.join("bob", Vec3.of(85, 5));
            ann.arrange((zone, player) -> player.allowSwimming(true));
            ann.flyTo(IN_POOL);
            bob.flyTo(IN_POOL);
            world.run(ofSeconds(12));
            assertThat(ann.position().z()).isCloseTo(5, within(0.26));
            assertThat(bob.position().z()).isCloseTo(0, within(0.02));

            ann.flyTo(new Vec3(85, 5, 20));
            assertThat(ann.position().z()).isLessThan(8 + 1.8);
        });
    }

    @Test
    void aPushFollowsTheRampAndStopsAtAWall() {
        village.run(world -> {
            TestPlayer ann = world.join("ann", new Vec3(41, 22, 0.4));
            TestPlayer bob = world.join("bob", new Vec3(130, -3, 0));
            ann.arrange((zone, player) -> player.push(Vec3.of(6, 0), ofMillis(500)));
            bob.arrange((zone, player) -> player.push(Vec3.of(0, 6), ofMillis(500)));
            world.run(ofSeconds(12));

            assertThat(ann.position().distanceTo(new Vec3(47, 22, 2.8))).isLessThan(0.1);
            assertThat(bob.position().y()).isBetween(-1.0, -0.3);
            assertThat(ann.corrections()).isEmpty();
        });
    }

    @Test
    void aPlayerIsStillUpstairsAfterACrashAndARestart() {
        village.run(world -> {
            TestPlayer ann = world.join("ann", DOWNSTAIRS);
            ann.walkTo(UPSTAIRS);
            world.killNodeOf(ann);
            ann.jump();
            assertThat(ann.corrections()).isEmpty();
            ann.leave();
            world.restart(ofSeconds(1));

            assertThat(world.join("ann").position().distanceTo(UPSTAIRS)).isLessThan(0.3);
        });
    }

    @Test
    void theServerWalksNobodyInALevel() {
        village.run(world -> {
            TestPlayer ann = world.join("ann");
            assertThatThrownBy(() -> ann.client().avatar().orElseThrow().walkTo(OUTSIDE, 5))
                    .hasMessageContaining("3D level");
        });
    }

    @Test
    void onTilesAFreeFallIsAcceptedAndADiveIsNot() {
        TestWorld.of(rules -> rules.players(Ranger.class)).run(world -> {
            TestPlayer ann = world.join("ann", new Vec3(20, 20, 100));
            long startMs = world.nowMs();
            ann.frames(
                    ofSeconds(5),
                    (avatar, seconds) -> avatar.moveTo(new Vec3(
                            20, 20, Math.max(0, 100 - 9.81 / 2 * Math.pow((world.nowMs() - startMs) / 1000.0, 2)))));
            assertThat(ann.position().z()).isZero();
            assertThat(ann.corrections()).isEmpty();

            TestPlayer bob = world.join("bob", new Vec3(20, 20, 100));
            push(bob, new Vec3(0, 0, -90), 1);
            assertThat(bob.corrections()).contains(Refusal.REFUSAL_TOO_FAST);
        });
    }

    /** Moves a player whatever is in the way, and returns the greatest height at which the server has had it. */
    private static double push(TestPlayer player, Vec3 velocity, int seconds) {
        double[] highest = {0};
        player.frames(ofSeconds(seconds), (avatar, frameSeconds) -> {
            avatar.moveTo(avatar.position().plus(velocity.times(frameSeconds)));
            highest[0] = Math.max(highest[0], player.position().z());
        });
        return highest[0];
    }
}
