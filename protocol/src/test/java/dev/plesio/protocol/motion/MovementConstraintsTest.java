package dev.plesio.protocol.motion;

import static dev.plesio.protocol.motion.Samples.FIELD;
import static dev.plesio.protocol.motion.Samples.RULES;
import static dev.plesio.protocol.motion.Samples.T0;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Extrapolation and verification with a changed maximum speed, and with doors. */
class MovementConstraintsTest {
    private static final Vec3 START = Vec3.of(500, 500.5);
    private static final List<Patch> OPEN = List.of();
    private static final List<Patch> CLOSED = List.of(new Patch(503, 490, 1, 20, true));

    private final Verifier verifier = new Verifier(RULES, FIELD);

    @ParameterizedTest
    @CsvSource({"0, 6", "2, 2", "15, 15", "30, 20"})
    void trackIsClampedToItsOwnMaxSpeed(double maxSpeed, double metres) {
        Track track = new Track(running(0, 0, 20).withMaxSpeed(maxSpeed), RULES, FIELD);

        assertThat(track.positionAt(T0 + 1_000).x()).isCloseTo(500 + metres, within(1e-9));
    }

    @Test
    void trackStopsAtAClosedDoorUnlessItStartsInIt() {
        Terrain closed = FIELD.with(CLOSED);

        assertThat(new Track(running(0, 0, 6), RULES, closed)
                        .positionAt(T0 + 1_000)
                        .x())
                .isCloseTo(502.99, within(1e-6));
        assertThat(new Track(running(0, 3.5, 6), RULES, closed)
                        .positionAt(T0 + 1_000)
                        .x())
                .isCloseTo(509.5, within(1e-6));
    }

    @Test
    void stepBetweenTwoSpeedsIsCheckedAtTheHigher() {
        Motion fast = running(0, 0, 12).withMaxSpeed(12);
        Motion slow = running(0, 0, 2).withMaxSpeed(2);

        assertThat(judge(fast, OPEN, running(1_000, 12, 2).withMaxSpeed(2), OPEN))
                .isNull();
        assertThat(judge(slow, OPEN, running(300, 3.6, 12).withMaxSpeed(12), OPEN))
                .isNull();
        assertThat(judge(slow, OPEN, running(1_000, 6, 2).withMaxSpeed(2), OPEN))
                .isEqualTo(Refusal.REFUSAL_TOO_FAST);
    }

    @Test
    void allowanceGrowsOnceWithTheSpeed() {
        VerifierState usual = VerifierState.fresh(running(0, 0, 0), RULES);

        VerifierState hasted =
                verifier.judge(usual, running(0, 5, 0).withMaxSpeed(20), T0).state();
        VerifierState later =
                verifier.judge(hasted, running(0, 5, 0).withMaxSpeed(20), T0).state();

        assertThat(later.correction()).isZero();
        assertThat(later.distanceLeftM()).isCloseTo(1, within(1e-9));
    }

    @Test
    void stepThroughADoorIsRefusedOnlyIfItWasClosedForBothMotions() {
        Motion before = running(0, 2.9, 0);
        Motion behind = running(500, 4.1, 0);

        assertThat(judge(before, OPEN, behind, CLOSED)).isNull();
        assertThat(judge(before, CLOSED, behind, OPEN)).isNull();
        assertThat(judge(before, CLOSED, behind, CLOSED)).isEqualTo(Refusal.REFUSAL_THROUGH_WALL);
    }

    @Test
    void doorThatClosedOnAMoverLetsItOutAndNotBackIn() {
        assertThat(judge(running(0, 3.5, 0), CLOSED, running(500, 4.1, 0), CLOSED))
                .isNull();
        assertThat(judge(running(0, 4.1, 0), CLOSED, running(500, 3.5, 0), CLOSED))
                .isEqualTo(Refusal.REFUSAL_THROUGH_WALL);
    }

    private @Nullable Refusal judge(Motion last, List<Patch> lastPatches, Motion move, List<Patch> patches) {
        return verifier.judge(VerifierState.fresh(last, RULES), lastPatches, move, patches, move.timeMs())
                .refusal();
    }

    private static Motion running(long afterMs, double eastM, double speed) {
        return Motion.walking(T0 + afterMs, START.plus(Vec3.of(eastM, 0)), Vec3.of(speed, 0));
    }
}
