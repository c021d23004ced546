package dev.plesio.client;

import static dev.plesio.client.Rig.START;
import static dev.plesio.client.Rig.T0;
import static dev.plesio.client.Rig.assertNear;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Tile;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AvatarTest {
    private static final Vec3 EAST = Vec3.of(5, 0);
    private static final Vec3 NORTH = Vec3.of(0, 5);

    private final Rig rig = Rig.entered();

    @Test
    void moveShowsAtOnceAndIsSentWhenTheExtrapolationIsAThresholdOff() {
        rig.walk(EAST, 40);
        assertNear(rig.avatar().position(), Vec3.of(500.2, 500));
        assertThat(rig.sent).isEmpty();

        rig.walk(EAST, 20);

        assertThat(rig.motions()).containsExactly(Motion.walking(T0 + 60, Vec3.of(500.3, 500), EAST));
    }

    @Test
    void straightWalkSendsOnlyHeartbeats() {
        rig.pinging().walk(EAST, 12_000);

        assertThat(rig.motions()).extracting(motion -> motion.timeMs() - T0).containsExactly(60L, 5_060L, 10_060L);
    }

    @Test
    void avatarThatIsNoLongerMovedStops() {
        rig.walk(EAST, 1_000);

        for (int frame = 0; frame < 10; frame++) {
            rig.frame(20);
        }

        assertThat(rig.motions()).hasSize(2).endsWith(Motion.standing(T0 + 1_060, Vec3.of(505, 500)));
    }

    @ParameterizedTest
    @EnumSource(Model.class)
    void accelerationIsSentOnlyInASecondOrderWorld(Model model) {
        MotionRules rules = new MotionRules(model, 6, 20, 100, 0.25, 5_000, 50, 200, 300, 4_000);
        Rig driver = Rig.entered(Rig.world(Terrain.flat(1_000, 100), rules), START);
        driver.frame(100);

        driver.avatar().moveTo(Vec3.of(500.5, 500), EAST, NORTH);

        assertThat(driver.motions())
                .extracting(Motion::acceleration)
                .containsExactly(model.name().contains("V") ? NORTH : Vec3.ZERO);
    }

    @Test
    void movesStayUnverifiedUntilAcknowledged() {
        rig.walk(EAST, 200);
        rig.walk(NORTH, 200);
        assertThat(rig.commands()).extracting(Wire.Command::getNumber).containsExactly(101L, 102L);
        assertThat(rig.avatar().unverified()).isEqualTo(rig.motions());

        rig.deliver(ServerFrame.newBuilder().setSettled(101));

        assertThat(rig.avatar().unverified()).containsExactly(rig.motions().get(1));
    }

    @Test
    void oneBadMoveCausesOneCorrection() {
        VerifyingServer server = new VerifyingServer(rig);
        rig.frame(20);
        rig.avatar().moveTo(Vec3.of(550, 500), Vec3.ZERO);
        rig.walk(NORTH, 100);
        rig.walk(EAST, 100);

        server.answer();
        rig.frame(0);

        assertThat(rig.avatar().position()).isEqualTo(START);
        assertThat(rig.avatar().unverified()).isEmpty();

        rig.walk(EAST, 400);
        server.answer();
        rig.frame(0);

        assertThat(rig.heard).containsExactly("corrected REFUSAL_TOO_FAST");
        assertNear(server.position(), Vec3.of(502, 500));
    }

    @Test
    void slowFrameIsSentAsTheWalkThatItWas() {
        rig.frame(2_000);

        rig.avatar().moveTo(Vec3.of(510, 500));

        assertThat(rig.motions())
                .containsExactly(Motion.walking(T0, START, EAST), Motion.walking(T0 + 2_000, Vec3.of(510, 500), EAST));
    }

    @Test
    void slowFrameGetsOnlyItsTimeSinceTheLastPong() {
        VerifyingServer server = new VerifyingServer(rig);
        rig.frame(10_000);

        rig.avatar().moveTo(Vec3.of(560, 500));
        server.answer();

        assertThat(server.refusals).isEmpty();
        assertThat(rig.avatar().position().x()).isEqualTo(501.5);
    }

    @Test
    void extrapolationThatRoseDuringAStallComesDownNoFasterThanIsLegal() {
        VerifyingServer server = new VerifyingServer(rig);
        rig.walk(new Vec3(0, 0, 20), 100);
        server.answer();
        rig.frame(10_000);

        rig.avatar().moveTo(START);
        server.answer();

        assertThat(server.refusals).isEmpty();
        assertThat(rig.avatar().position().z()).isEqualTo(100 - 20 * 0.35);
    }

    @Test
    void positionThatIsNotFiniteThrows() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rig.avatar().moveTo(Vec3.of(Double.NaN, 0)))
                .withMessageContaining("position");

        assertThat(rig.avatar().position()).isEqualTo(START);
    }

    @Property(tries = 900, seed = "8")
    void honestMoverIsNeverRefusedWhateverItsFramesAndTheWalls(@ForAll long seed, @ForAll Model model) {
        Random random = new Random(seed);
        Terrain terrain = pillars(random);
        MotionRules rules =
                new MotionRules(model, 6, 20, 100, 0.25, 5_000, 50, 200, 300, 4_000, random.nextInt(2) * 0.052);
        Rig mover = Rig.entered(Rig.world(terrain, rules), terrain.centreOf(new Tile(15, 15)));
        VerifyingServer server = new VerifyingServer(mover);
        int slowOneIn = 1 << random.nextInt(6);
        int longestMs = 100 << random.nextInt(7);
        double heading = 0;
        double turnPerMs = random.nextInt(3) * random.nextDouble(-0.002, 0.002);
        double tilt = random.nextInt(2) * random.nextDouble(2);

        for (int frame = 0; frame < 150; frame++) {
            int lengthMs = 1 + random.nextInt(random.nextInt(slowOneIn) == 0 ? longestMs : 40);
            mover.frame(lengthMs);
            heading += random.nextInt(8) == 0 ? random.nextDouble(-3, 3) : 0;
            heading += turnPerMs * lengthMs;
            mover.avatar().face(new Orientation(tilt * Math.sin(heading), tilt * Math.cos(frame), heading));
            mover.avatar().moveTo(slide(terrain, mover.avatar().position(), heading, 6, lengthMs));
            server.answer();

            assertThat(server.refusals).as("refusals by frame %d", frame).isEmpty();
            assertThat(server.position().distanceTo(mover.avatar().position())).isLessThan(0.251);
        }
    }

    static Terrain pillars(Random random) {
        double wallShare = random.nextInt(4) * 0.08;
        BitSet walls = new BitSet();
        for (int tile = 0; tile < 30 * 30; tile++) {
            walls.set(tile, random.nextDouble() < wallShare);
        }
        walls.clear(15 * 30 + 15);
        return new Terrain(0, 0, 30, 30, new int[] {32, 100, 250}[random.nextInt(3)], walls);
    }

    /** A game's physics: a speed in steps of a millisecond, along a wall where the way ahead is blocked. */
    static Vec3 slide(Terrain terrain, Vec3 start, double heading, double speed, int ms) {
        Vec3 ahead = Vec3.of(Math.cos(heading), Math.sin(heading)).times(speed / 1000);
        List<Vec3> steps = List.of(
                ahead,
                Vec3.of(Math.copySign(speed / 1000, ahead.x()), 0),
                Vec3.of(0, Math.copySign(speed / 1000, ahead.y())));
        Vec3 position = start;
        for (int i = 0; i < ms; i++) {
            for (Vec3 step : steps) {
                if (terrain.isClear(position, position.plus(step))) {
                    position = position.plus(step);
                    break;
                }
            }
        }
        return position;
    }
}
