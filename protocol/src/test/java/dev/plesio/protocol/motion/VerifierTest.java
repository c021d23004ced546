package dev.plesio.protocol.motion;

import static dev.plesio.protocol.motion.Samples.FIELD;
import static dev.plesio.protocol.motion.Samples.RULES;
import static dev.plesio.protocol.motion.Samples.T0;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Refusal;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VerifierTest {
    private static final Vec3 START = Vec3.of(500, 500);

    private Verifier verifier = new Verifier(RULES, FIELD);
    private VerifierState state = VerifierState.fresh(Motion.standing(T0, START), RULES);

    @Test
    void walkAtFullSpeedSpendsNothing() {
        for (int second = 0; second < 60; second++) {
            assertThat(judge(Motion.walking(T0 + second * 1_000L, east(6 * second), Vec3.of(6, 0))))
                    .isNull();
        }

        assertThat(state.distanceLeftM()).isCloseTo(1.8, within(1e-9));
    }

    @ParameterizedTest
    @ValueSource(doubles = {Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY})
    void numberThatIsNotFiniteIsOutOfRangeAndLeavesNoTrace(double bad) {
        for (Vec3 vector : List.of(new Vec3(bad, 1, 1), new Vec3(1, bad, 1), new Vec3(1, 1, bad))) {
            assertThat(judge(Motion.standing(T0, vector))).isEqualTo(Refusal.REFUSAL_OUT_OF_RANGE);
            assertThat(judge(Motion.walking(T0, START, vector))).isEqualTo(Refusal.REFUSAL_OUT_OF_RANGE);
            assertThat(judge(new Motion(T0, START, Vec3.ZERO, vector))).isEqualTo(Refusal.REFUSAL_OUT_OF_RANGE);
        }

        assertThat(state).isEqualTo(new VerifierState(Motion.standing(T0, START), 1.8, 6, 9));
    }

    @ParameterizedTest
    @ValueSource(ints = {Integer.MIN_VALUE, Integer.MAX_VALUE})
    void extremeIntegersAreRefusedByName(int extreme) {
        Vec3 vector = Centimetres.toMetres(extreme, extreme, 0);

        assertThat(judge(Motion.standing(T0, vector))).isEqualTo(Refusal.REFUSAL_OUTSIDE_WORLD);
        assertThat(judge(Motion.walking(T0, START, vector))).isEqualTo(Refusal.REFUSAL_OUT_OF_RANGE);
        assertThat(judge(new Motion(T0, START, Vec3.ZERO, vector))).isEqualTo(Refusal.REFUSAL_OUT_OF_RANGE);
    }

    @ParameterizedTest
    @ValueSource(doubles = {Double.NaN, Double.POSITIVE_INFINITY, 100.001, -2_147_483.648})
    void absurdAngleOrTurnIsOutOfRangeAndLeavesNoTrace(double bad) {
        for (Vec3 vector : List.of(new Vec3(bad, 1, 1), new Vec3(1, bad, 1), new Vec3(1, 1, bad))) {
            Orientation angles = new Orientation(vector.x(), vector.y(), vector.z());

            assertThat(judge(turning(angles, Vec3.ZERO))).isEqualTo(Refusal.REFUSAL_OUT_OF_RANGE);
            assertThat(judge(turning(Orientation.ZERO, vector))).isEqualTo(Refusal.REFUSAL_OUT_OF_RANGE);
        }

        assertThat(state).isEqualTo(new VerifierState(Motion.standing(T0, START), 1.8, 6, 6));
    }

    @Test
    void anglesMayRunAFullTurnEitherWay() {
        assertThat(judge(turning(new Orientation(-6.283, 6.283, 6.283), new Vec3(100, -100, 100))))
                .isNull();
        assertThat(judge(turning(Orientation.heading(6.3), Vec3.ZERO))).isEqualTo(Refusal.REFUSAL_OUT_OF_RANGE);
    }

    /** Lying on its side, a body could pass its climb of 20 m/s off as speed over the ground. */
    @Test
    void bodyAxesDoNotTradeClimbForSpeed() {
        for (Vec3 spin : List.of(Vec3.ZERO, new Vec3(0, 0, 1))) {
            state = VerifierState.fresh(Motion.standing(T0, START), RULES);
            Orientation noseDown = new Orientation(0, Math.PI / 2, 0);
            assertThat(judge(new Motion(T0, START, new Vec3(0, 0, 20), Vec3.ZERO, noseDown, spin, true, 0)))
                    .isNull();

            assertThat(judge(Motion.standing(T0 + 1_000, east(20)))).isEqualTo(Refusal.REFUSAL_TOO_FAST);

            assertThat(state.motion().position().distanceTo(east(6))).isLessThan(0.011);
        }
    }

    @Test
    void heightBelowTheGroundOrAboveTheCeilingIsOutOfRange() {
        assertThat(judge(Motion.standing(T0, new Vec3(500, 500, -0.01)))).isEqualTo(Refusal.REFUSAL_OUT_OF_RANGE);
        assertThat(judge(Motion.standing(T0, new Vec3(500, 500, 100.01)))).isEqualTo(Refusal.REFUSAL_OUT_OF_RANGE);
    }

    @Test
    void excessVelocityIsNotARefusal() {
        assertThat(judge(Motion.walking(T0, START, Vec3.of(10_000, 0)))).isNull();
    }

    @ParameterizedTest
    @ValueSource(longs = {T0 - 1, Long.MIN_VALUE})
    void timeMayNotGoBack(long stampMs) {
        assertThat(judge(Motion.standing(stampMs, START), T0)).isEqualTo(Refusal.REFUSAL_TIME_WENT_BACK);
    }

    @Test
    void moveMayBeLateByTheMaxAgeAndNoMore() {
        assertThat(judge(Motion.standing(T0, START), T0 + 4_000)).isNull();
        assertThat(judge(Motion.standing(T0, START), T0 + 4_001)).isEqualTo(Refusal.REFUSAL_TOO_OLD);
    }

    @ParameterizedTest
    @ValueSource(longs = {T0 + 1_000, Long.MAX_VALUE})
    void stampFromTheFutureIsClampedToItsArrivalAndBuysNothing(long stampMs) {
        assertThat(judge(Motion.walking(stampMs, START, Vec3.of(6, 0)), T0 + 10))
                .isNull();
        assertThat(state.motion().timeMs()).isEqualTo(T0 + 10);

        assertThat(judge(Motion.standing(stampMs, east(6)), T0 + 20)).isEqualTo(Refusal.REFUSAL_TOO_FAST);
    }

    @Test
    void gatewayWhoseClockLagsDoesNotTurnTimeBack() {
        assertThat(judge(Motion.standing(T0 + 5, START), T0 - 20)).isNull();

        assertThat(state.motion().timeMs()).isEqualTo(T0);
    }

    @Test
    void tinyJumpsShareOneAllowance() {
        for (int cm = 1; cm <= 180; cm++) {
            assertThat(judge(Motion.standing(T0, east(cm / 100.0)))).isNull();
        }

        assertThat(judge(Motion.standing(T0, east(1.81)))).isEqualTo(Refusal.REFUSAL_TOO_FAST);
    }

    @Test
    void bucketRefillsAtTheMaximumSpeed() {
        assertThat(judge(Motion.standing(T0, east(1.8)))).isNull();
        assertThat(judge(Motion.standing(T0 + 100, east(1.8)))).isNull();

        assertThat(state.distanceLeftM()).isCloseTo(0.6, within(1e-9));
    }

    @Test
    void standingStillSavesUpNothing() {
        long laterMs = T0 + 60_000;

        assertThat(judge(Motion.standing(laterMs, east(1.81)))).isEqualTo(Refusal.REFUSAL_JUMP);
        assertThat(judge(Motion.standing(laterMs, east(1.8)))).isNull();
        assertThat(judge(Motion.standing(laterMs, east(1.9)))).isEqualTo(Refusal.REFUSAL_TOO_FAST);
    }

    @Test
    void heightHasAnAllowanceOfItsOwn() {
        assertThat(judge(Motion.standing(T0 + 1_000, new Vec3(500, 500, 6.1)))).isEqualTo(Refusal.REFUSAL_JUMP);
        assertThat(judge(Motion.standing(T0 + 1_000, new Vec3(501.8, 500, 6)))).isNull();
        assertThat(judge(Motion.standing(T0 + 1_000, new Vec3(501.8, 500, 6.1))))
                .isEqualTo(Refusal.REFUSAL_TOO_FAST);
    }

    @Test
    void stepThroughAWallOrOffTheWorldIsRefused() {
        verifier = new Verifier(RULES, Terrain.drawn(".#."));
        state = VerifierState.fresh(Motion.walking(T0, Vec3.of(0.5, 0.5), Vec3.of(1, 0)), RULES);

        assertThat(judge(Motion.standing(T0 + 1_600, Vec3.of(2.1, 0.5)))).isEqualTo(Refusal.REFUSAL_THROUGH_WALL);
        assertThat(judge(Motion.standing(T0 + 1_600, Vec3.of(1.1, 0.5)))).isEqualTo(Refusal.REFUSAL_THROUGH_WALL);
        assertThat(judge(Motion.standing(T0 + 1_600, Vec3.of(0.9, 1)))).isEqualTo(Refusal.REFUSAL_OUTSIDE_WORLD);
    }

    @Test
    void refusedMoverStandsWhereObserversHaveIt() {
        assertThat(judge(Motion.walking(T0, START, Vec3.of(2, 0)))).isNull();

        assertThat(judge(Motion.standing(T0 + 900, east(50)), T0 + 1_000)).isEqualTo(Refusal.REFUSAL_TOO_FAST);

        assertThat(state.motion()).isEqualTo(Motion.standing(T0 + 1_000, east(2)));
        assertThat(state.correction()).isEqualTo(1);
    }

    /** Positions round down, so each correction of a mover that heads west could carry it a little further. */
    @Test
    void beingCorrectedOverAndOverGainsNothing() {
        for (long nowMs = T0; nowMs < T0 + 10_000; nowMs += 4) {
            assertThat(judge(Motion.walking(nowMs, state.motion().position(), Vec3.of(-6, 0))))
                    .isNull();
            assertThat(judge(Motion.standing(nowMs + 4, Vec3.ZERO))).isNotNull();
        }

        assertThat(state.motion().position().distanceTo(START)).isBetween(60.0, 61.801);
    }

    @Property(tries = 300, seed = "4")
    void noSequenceOfMovesGainsMoreThanOneAllowance(@ForAll long seed) {
        Random random = new Random(seed);
        Verifier judge = new Verifier(RULES, FIELD);
        VerifierState last = VerifierState.fresh(Motion.standing(T0, START), RULES);
        int longestPauseMs = 2 << random.nextInt(9);
        long nowMs = T0;
        double travelledM = 0;

        for (int move = 0; move < 200; move++) {
            nowMs += random.nextInt(longestPauseMs);
            long stampMs = nowMs + (random.nextBoolean() ? 0 : random.nextInt(-200, 2_000));
            Vec3 led = new Track(last.motion(), RULES, FIELD).positionAt(stampMs);
            Vec3 claimed = led.minus(Vec3.of(random.nextInt(3) * random.nextDouble(), 0));
            Motion greedy = new Motion(stampMs, claimed, Vec3.of(-9, 0), Samples.vector(random, 20)).rounded();
            VerifierState next = judge.judge(last, greedy, nowMs).state();
            travelledM += last.motion().position().distanceTo(next.motion().position());
            last = next;

            assertThat(travelledM).isLessThan(6 * (nowMs - T0) / 1000.0 + 1.801);
        }
    }

    @Property(tries = 180, seed = "15")
    void noModelCarriesACheatFurtherThanOneAllowance(@ForAll long seed, @ForAll Model model) {
        Random random = new Random(seed);
        long nowMs = T0;

        state = VerifierState.fresh(Motion.standing(T0, START), RULES);
        for (int move = 0; move < 50; move++) {
            Vec3 claimed =
                    new Track(state.motion(), RULES, FIELD).positionAt(nowMs).minus(Vec3.of(random.nextDouble(), 0));
            KinematicState greedy = new KinematicState(
                    claimed,
                    Vec3.of(-50, 0),
                    Samples.vector(random, 20),
                    Samples.orientation(random),
                    Samples.vector(random, 0.5));
            judge(greedy.toMotion(nowMs, model).rounded());
            nowMs += random.nextInt(1_000);

            Vec3 seen = new Track(state.motion(), RULES, FIELD).positionAt(nowMs);
            assertThat(seen.groundDistanceTo(START)).isLessThan(6 * (nowMs - T0) / 1000.0 + 1.801);
        }
    }

    private static Motion turning(Orientation orientation, Vec3 angularVelocity) {
        return new Motion(T0, START, Vec3.of(1, 0), Vec3.ZERO, orientation, angularVelocity, true, 0);
    }

    private Refusal judge(Motion move) {
        return judge(move, move.timeMs());
    }

    private Refusal judge(Motion move, long arrivalMs) {
        Verifier.Verdict verdict = verifier.judge(state, move, arrivalMs);
        state = verdict.state();
        return verdict.refusal();
    }

    private static Vec3 east(double metres) {
        return START.plus(Vec3.of(metres, 0));
    }
}
