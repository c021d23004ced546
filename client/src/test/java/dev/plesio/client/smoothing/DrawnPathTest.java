package dev.plesio.client.smoothing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import java.util.Random;
import java.util.function.DoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A mover that was going east turns north and climbs. The observer hears of it 100 ms later. */
class DrawnPathTest {
    private static final MotionRules RULES = new MotionRules(Model.FVW, 10, 20, 100, 0.25, 5_000, 50, 200, 300, 4_000);
    private static final Terrain FIELD = Terrain.flat(1_000, 100);
    private static final long NOW = 1_100;
    private static final long END = 1_300;
    private static final double T = 0.2;

    private static final Vec3 V0 = new Vec3(4, 0, 1);
    private static final Vec3 O = new Vec3(504.4, 500, 11.1);
    private static final Motion EAST = Motion.walking(0, new Vec3(500, 500, 10), V0);
    private static final Motion NORTH =
            new Motion(1_000, new Vec3(503.8, 500.3, 11), new Vec3(1, 3, 2), new Vec3(-2, 1, 0));
    private static final Vec3 G = north(T);
    private static final Vec3 V1 = northVelocity(T);

    private final DrawnPath path = new DrawnPath(EAST, RULES, FIELD);

    @Test
    void snapJumpsToTheNewTrack() {
        assertFollows(Smoother.SNAP, u -> north(u * T));
    }

    @Test
    void linearRunsStraightToTheGoal() {
        assertFollows(Smoother.LINEAR, u -> O.plus(G.minus(O).times(u)));
    }

    @Test
    void quadraticIsItsBezierCurve() {
        Vec3 control = O.plus(V0.times(T / 2));

        assertFollows(Smoother.QUADRATIC, u -> O.towards(control, u).towards(control.towards(G, u), u));
    }

    @Test
    void cubicIsItsBezierCurve() {
        Vec3 p1 = O.plus(V0.times(T / 3));
        Vec3 p2 = G.minus(V1.times(T / 3));
        Vec3 a = G.minus(p2.times(3)).plus(p1.times(3)).minus(O);
        Vec3 b = p2.times(3).minus(p1.times(6)).plus(O.times(3));
        Vec3 c = p1.times(3).minus(O.times(3));

        assertFollows(
                Smoother.CUBIC,
                u -> a.times(u * u * u).plus(b.times(u * u)).plus(c.times(u)).plus(O));
    }

    @Test
    void blendCrossFadesTwoProjections() {
        assertFollows(Smoother.BLEND, u -> {
            double t = u * T;
            Vec3 blended = V0.towards(northVelocity(0), u);
            Vec3 fromOld = O.plus(blended.times(t)).plus(NORTH.acceleration().times(t * t / 2));
            return fromOld.towards(north(t), u);
        });
    }

    @ParameterizedTest
    @CsvSource({
        "SNAP,      false, false, true",
        "LINEAR,    true,  false, false",
        "QUADRATIC, true,  true,  false",
        "CUBIC,     true,  true,  true",
        "BLEND,     true,  false, false"
    })
    void eachIsContinuousInWhatItPromisesAndNoMore(
            Smoother smoother, boolean position, boolean startVelocity, boolean endVelocity) {
        path.follow(NORTH, NOW, smoother);

        assertThat(path.positionAt(NOW).distanceTo(O) < 1e-9).isEqualTo(position);
        assertThat(stepAfter(NOW).distanceTo(V0) < 0.2).isEqualTo(startVelocity);
        assertThat(stepAfter(END - 1).distanceTo(stepAfter(END)) < 0.2).isEqualTo(endVelocity);
        assertThat(path.positionAt(END - 1).distanceTo(G)).isLessThan(0.02);
    }

    @ParameterizedTest
    @EnumSource
    void velocityIsTheRateOfTheDrawnPosition(Smoother smoother) {
        path.follow(NORTH, NOW, smoother);

        for (long ms = NOW + 1; ms < END; ms++) {
            assertNear(path.velocityAt(ms), stepAfter(ms - 1).towards(stepAfter(ms), 0.5), 1e-3);
        }
    }

    @Test
    void cubicKeepsItsVelocityHoweverOftenItIsInterrupted() {
        Random random = new Random(1);
        long nowMs = NOW;
        path.follow(NORTH, nowMs, Smoother.CUBIC);
        for (int i = 0; i < 200; i++) {
            nowMs += 2 + random.nextInt(197);
            Vec3 position = path.positionAt(nowMs);
            // One-sided differences of second order, so that the test does not rest on velocityAt.
            Vec3 before = stepAfter(nowMs - 2).towards(stepAfter(nowMs - 1), 1.5);
            Vec3 heading = new Vec3(random.nextDouble(-3, 3), random.nextDouble(-3, 3), random.nextDouble(-1, 1));

            path.follow(Motion.walking(nowMs - 60, position, heading), nowMs, Smoother.CUBIC);

            assertNear(path.positionAt(nowMs), position, 1e-9);
            assertNear(stepAfter(nowMs + 1).towards(stepAfter(nowMs), 1.5), before, 0.01);
        }
    }

    @ParameterizedTest
    @EnumSource
    void recentMotionIsAppliedDirectlyEvenDuringACurve(Smoother smoother) {
        path.follow(NORTH, NOW, smoother);
        Vec3 stop = new Vec3(504, 501, 11);

        path.follow(Motion.standing(NOW + 1, stop), NOW + 50, smoother);

        assertNear(path.positionAt(NOW + 50), stop, 1e-9);
    }

    @ParameterizedTest
    @EnumSource
    void walkIsNeverSmoothed(Smoother smoother) {
        path.follow(NORTH.withWalkMs(150), NOW, smoother);

        assertNear(path.positionAt(NOW), north(0), 1e-9);
        assertNear(path.positionAt(NOW + 100), north(0.05), 1e-9);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "SNAP")
    void headingTurnsTheShortWayRound(Smoother smoother) {
        path.follow(EAST.withOrientation(Orientation.heading(3)), 0, smoother);
        double turn = 2 * Math.PI - 6;

        path.follow(NORTH.withOrientation(Orientation.heading(-3)), NOW, smoother);

        assertHeading(NOW, 3);
        assertHeading(NOW + 50, 3 + turn / 4);
        assertHeading(NOW + 150, -3 - turn / 4);
        assertHeading(END, -3);
    }

    @Test
    void interruptedTurnGoesOnFromWhatIsDrawnAndJoinsASpin() {
        path.follow(NORTH.withOrientation(Orientation.heading(1)), NOW, Smoother.LINEAR);
        Motion spinning = new Motion(NOW, O, V0, Vec3.ZERO, Orientation.heading(-1), new Vec3(0, 0, 2), false, 0);

        path.follow(spinning, NOW + 100, Smoother.LINEAR);

        assertHeading(NOW + 100, 0.5);
        assertHeading(NOW + 200, -0.6 + 1.3 / 2);
        assertHeading(NOW + 400, -0.2);
    }

    @Test
    void snapTurnsAtOnce() {
        path.follow(NORTH.withOrientation(Orientation.heading(1)), NOW, Smoother.SNAP);

        assertHeading(NOW, 1);
    }

    @Test
    void wholeMotionIsKept() {
        Motion motion = new Motion(1_000, O, V0, V1, new Orientation(0.1, 0.2, 0.3), new Vec3(4, 5, 6), true, 700);

        path.follow(motion, NOW, Smoother.CUBIC);

        assertThat(path.motion()).isEqualTo(motion);
    }

    @ParameterizedTest
    @EnumSource
    void teleportSnaps(Smoother smoother) {
        Vec3 away = new Vec3(504, 503.1, 11);
        Vec3 above = new Vec3(504, 503.1, 17.1);

        path.follow(Motion.standing(1_000, away), NOW, smoother);
        assertNear(path.positionAt(NOW), away, 1e-9);

        path.follow(Motion.standing(1_000, above), NOW, smoother);
        assertNear(path.positionAt(NOW), above, 1e-9);
    }

    @ParameterizedTest
    @EnumSource
    void noSmoothingTimeMeansNoCurve(Smoother smoother) {
        DrawnPath abrupt =
                new DrawnPath(EAST, new MotionRules(Model.FVW, 10, 20, 100, 0.25, 5_000, 50, 0, 300, 4_000), FIELD);

        abrupt.follow(NORTH, NOW, smoother);

        assertNear(abrupt.positionAt(NOW), north(0), 1e-9);
    }

    private void assertFollows(Smoother smoother, DoubleFunction<Vec3> formula) {
        path.follow(NORTH, NOW, smoother);
        for (long ms = NOW; ms <= END; ms += 10) {
            assertNear(path.positionAt(ms), formula.apply((ms - NOW) / 200.0), 1e-9);
        }
        assertNear(path.positionAt(END + 100), north(T + 0.1), 1e-9);
    }

    private void assertHeading(long ms, double yaw) {
        assertThat(path.orientationAt(ms).yaw()).isCloseTo(yaw, within(1e-9));
    }

    /** The mean velocity of the drawn position over the next millisecond. */
    private Vec3 stepAfter(long ms) {
        return path.positionAt(ms + 1).minus(path.positionAt(ms)).times(1000);
    }

    /** Where the new motion leads, this many seconds after it was heard. */
    private static Vec3 north(double seconds) {
        double t = 0.1 + seconds;
        return NORTH.position()
                .plus(NORTH.velocity().times(t))
                .plus(NORTH.acceleration().times(t * t / 2));
    }

    private static Vec3 northVelocity(double seconds) {
        return NORTH.velocity().plus(NORTH.acceleration().times(0.1 + seconds));
    }

    private static void assertNear(Vec3 actual, Vec3 expected, double tolerance) {
        assertThat(actual.distanceTo(expected))
                .as("%s is at %s", actual, expected)
                .isLessThan(tolerance);
    }

    @ParameterizedTest
    @EnumSource(Smoother.class)
    void pathReadOnEveryFrameIsWhereOneReadOnlyOnceIs(Smoother smoother) {
        MotionRules rules = new MotionRules(Model.FPW, 6, 20, 100, 0.25, 5_000, 50, 200, 300, 4_000);
        Terrain field = Terrain.flat(100, 100);
        Motion east = Motion.walking(0, Vec3.of(50, 50), Vec3.of(5, 0));
        Motion north = Motion.walking(400, Vec3.of(52, 50), Vec3.of(0, 5));
        DrawnPath drawn = new DrawnPath(east, rules, field);
        for (long ms = 0; ms < 500; ms += 20) {
            drawn.positionAt(ms);
        }

        drawn.follow(north, 500, smoother);

        for (long ms = 500; ms < 1_000; ms += 20) {
            DrawnPath unread = new DrawnPath(east, rules, field);
            unread.follow(north, 500, smoother);
            assertThat(drawn.positionAt(ms)).isEqualTo(unread.positionAt(ms));
            assertThat(drawn.velocityAt(ms)).isEqualTo(unread.velocityAt(ms));
        }
    }
}
