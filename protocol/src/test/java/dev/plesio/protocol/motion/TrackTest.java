package dev.plesio.protocol.motion;

import static dev.plesio.protocol.motion.Samples.FIELD;
import static dev.plesio.protocol.motion.Samples.RULES;
import static dev.plesio.protocol.motion.Samples.T0;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import java.util.Random;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class TrackTest {
    private static final Vec3 START = Vec3.of(500, 500);

    @Test
    void firstOrderGoesStraightAtItsVelocity() {
        Track track = onField(Vec3.of(3, -4), Vec3.ZERO);

        assertNear(track.positionAt(T0 + 2_500), Vec3.of(507.5, 490));
        assertNear(track.velocityAt(T0 + 2_500), Vec3.of(3, -4));
    }

    @Test
    void secondOrderAddsHalfTheAccelerationTimesTimeSquared() {
        Track track = onField(new Vec3(2, 0, 10), new Vec3(-1, 2, -8));

        assertNear(track.positionAt(T0 + 2_000), new Vec3(502, 504, 4));
        assertNear(track.velocityAt(T0 + 2_000), Vec3.of(0, 4));
    }

    @Property(tries = 300, seed = "1")
    void agreesWithNumericalIntegration(@ForAll long seed, @ForAll boolean secondOrder) {
        Random random = new Random(seed);
        Vec3 velocity = Samples.vector(random, 4);
        Vec3 acceleration = secondOrder ? Samples.vector(random, 5) : Vec3.ZERO;
        int elapsedMs = random.nextInt(6_000);
        Track track = onField(velocity, acceleration);

        double stepS = 1e-4;
        Vec3 position = START;
        for (int step = 0; step < elapsedMs * 10; step++) {
            Vec3 faster = velocity.plus(acceleration.times(stepS));
            Vec3 next = faster.groundLength() <= 6 ? faster : velocity;
            position = position.plus(velocity.towards(next, 0.5).times(stepS));
            velocity = next;
        }

        assertThat(track.positionAt(T0 + elapsedMs).distanceTo(position)).isLessThan(0.005);
        assertThat(track.velocityAt(T0 + elapsedMs).distanceTo(velocity)).isLessThan(0.001);
    }

    @Test
    void excessSpeedIsClampedAndTheHeadingKept() {
        Track track = onField(new Vec3(30, 40, 90), Vec3.ZERO);

        assertNear(track.positionAt(T0 + 1_000), new Vec3(503.6, 504.8, 20));
    }

    @Test
    void accelerationEndsAtTheMaximumSpeed() {
        Track track = onField(Vec3.ZERO, Vec3.of(3, 0));

        assertNear(track.positionAt(T0 + 2_000), Vec3.of(506, 500));
        assertNear(track.positionAt(T0 + 3_000), Vec3.of(512, 500));
    }

    @Test
    void heightStaysBetweenTheGroundAndTheCeiling() {
        assertNear(onField(new Vec3(0, 0, 5), new Vec3(0, 0, -10)).positionAt(T0 + 3_000), START);
        assertNear(onField(new Vec3(0, 0, 20), Vec3.ZERO).positionAt(T0 + 6_000), new Vec3(500, 500, 100));
    }

    @Test
    void nothingMovesBeforeTheMotionsOwnTime() {
        assertNear(onField(Vec3.of(3, 0), Vec3.ZERO).positionAt(T0 - 1_000), START);
    }

    @Test
    void silentMoverStopsASecondAfterItsHeartbeatWasDue() {
        Track track = onField(new Vec3(2, 0, 1), Vec3.ZERO);

        assertThat(track.stopMs()).isEqualTo(T0 + 6_000);
        assertNear(track.positionAt(T0 + 3_600_000), new Vec3(512, 500, 6));
        assertNear(track.velocityAt(T0 + 6_000), Vec3.ZERO);
    }

    @Test
    void walkEndsAfterItsTimeOrAtTheHorizonIfThatIsSooner() {
        Motion motion = Motion.walking(T0, START, new Vec3(2, 0, 1));
        Track track = new Track(motion.withWalkMs(2_007), RULES, FIELD);

        assertThat(track.stopMs()).isEqualTo(T0 + 2_007);
        assertNear(track.positionAt(T0 + 5_000), new Vec3(504.014, 500, 2.007));
        assertNear(track.velocityAt(T0 + 2_007), Vec3.ZERO);
        assertThat(new Track(motion.withWalkMs(60_000), RULES, FIELD).stopMs()).isEqualTo(T0 + 6_000);
    }

    @Test
    void walkerStopsACentimetreShortOfAWall() {
        Track track = new Track(Motion.walking(T0, Vec3.of(0.5, 0.5), Vec3.of(4, 0)), RULES, Terrain.drawn("...#.."));

        assertNear(track.positionAt(T0 + 5_000), Vec3.of(2.99, 0.5));
        assertThat(track.stopMs()).isEqualTo(T0 + 623);
        assertNear(track.velocityAt(T0 + 623), Vec3.ZERO);
    }

    @Test
    void sharpTurnAtTheEdgeOfFlatGroundStaysInside() {
        Track track = new Track(new Motion(T0, Vec3.of(0.02, 500), Vec3.of(-3, 0), Vec3.of(72, 0)), RULES, FIELD);

        assertThat(track.positionAt(T0 + 42).x()).isNotNegative();
    }

    @Property(tries = 2_000, seed = "2")
    void neverLeadsIntoAWall(@ForAll long seed) {
        Random random = new Random(seed);
        Terrain terrain = Samples.terrain(random);
        Motion motion = new Motion(
                T0,
                Samples.openPoint(terrain, random),
                Samples.vector(random, 7),
                Samples.vector(random, new double[] {1e-3, 3, 30, 300}[random.nextInt(4)]));
        Track track = new Track(motion.rounded(), RULES, terrain);

        assertThat(LongStream.iterate(0, ms -> ms < 7_000, ms -> ms + 3 + ms / 20)
                        .mapToObj(ms -> track.positionAt(T0 + ms))
                        .filter(point -> !terrain.isOpen(point))
                        .findFirst())
                .isEmpty();
    }

    @Property(tries = 2_000, seed = "3")
    void noModelLeadsThroughAWallOrPastALimit(@ForAll long seed, @ForAll Model model) {
        Random random = new Random(seed);
        Terrain terrain = Samples.terrain(random);
        double wildness = new double[] {1, 5, 100, 5_000}[random.nextInt(4)];
        KinematicState state =
                Samples.state(Samples.openPoint(terrain, random), random, 2 * wildness, wildness, wildness);
        Track track = new Track(state.toMotion(T0, model).rounded(), RULES, terrain);

        Vec3 before = state.position();
        for (int ms = 20; ms < 7_000; ms += 20) {
            Vec3 point = track.positionAt(T0 + ms);
            boolean legal = terrain.isOpen(point)
                    && point.groundDistanceTo(state.position()) <= 0.006 * ms + 1e-9
                    && point.z() >= 0
                    && point.z() <= Math.min(100, 0.02 * ms + 1e-9)
                    && track.velocityAt(T0 + ms).groundLength() <= 6 + 1e-9;
            if (model.inBodyAxes() && model.rotates()) {
                legal &= terrain.isClear(before, point)
                        && point.groundDistanceTo(before) <= 0.12 + 1e-9
                        && Math.abs(point.z() - before.z()) <= 0.4 + 1e-9;
            }
            assertThat(legal).as("from %s to %s at %d ms", before, point, ms).isTrue();
            before = point;
        }
    }

    @Test
    void carStopsAtTheWallThatItsCircleMeetsAndTurnsUntilItsMotionEnds() {
        Motion motion = new Motion(
                T0, Vec3.of(0.5, 0.5), Vec3.of(1, 0), Vec3.ZERO, Orientation.ZERO, new Vec3(0, 0, 0.5), true, 0);
        Track track = new Track(motion, RULES, Terrain.drawn("....", "....", "####"));

        assertThat(track.positionAt(T0 + 5_000).distanceTo(Vec3.of(2.435, 1.995)))
                .isLessThan(0.006);
        assertNear(track.velocityAt(T0 + 5_000), Vec3.ZERO);
        assertThat(track.orientationAt(T0 + 60_000).angleTo(Orientation.heading(3)))
                .isLessThan(1e-9);
    }

    private static Track onField(Vec3 velocity, Vec3 acceleration) {
        return new Track(new Motion(T0, START, velocity, acceleration), RULES, FIELD);
    }

    private static void assertNear(Vec3 actual, Vec3 expected) {
        assertThat(actual.distanceTo(expected))
                .as("%s is at %s", actual, expected)
                .isLessThan(1e-6);
    }
}
