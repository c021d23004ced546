package dev.plesio.client;

import static dev.plesio.client.Rig.RULES;
import static dev.plesio.client.Rig.START;
import static dev.plesio.client.Rig.T0;
import static dev.plesio.client.Rig.assertNear;
import static dev.plesio.protocol.motion.MotionRules.USUAL_TURN_THRESHOLD_RAD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Vec3;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FacingTest {
    private final Rig rig = Rig.entered();

    /** A minute at 5 m/s on a circle of 10 m radius, at 50 frames a second, with every rate worked out from frames. */
    @ParameterizedTest
    @CsvSource({"STATIC,1000", "FPW,135", "RPW,135", "RVW,57", "FVW,57", "FPB,134", "RPB,12", "RVB,12", "FVB,57"})
    void carOnACircleNeedsFewestMotionsWhenItsAxesTurnWithIt(Model model, int motions) {
        useModel(model, 0);
        VerifyingServer server = new VerifyingServer(rig);
        int sent = 0;

        for (int frame = 1; frame <= 3_000; frame++) {
            double angle = frame * 0.01;
            rig.frame(20);
            rig.avatar().face(Orientation.heading(angle));
            rig.avatar()
                    .moveTo(START.plus(
                            Vec3.of(Math.sin(angle), 1 - Math.cos(angle)).times(10)));
            sent += rig.commands().size();
            server.answer();
        }

        assertThat(server.refusals).isEmpty();
        assertThat(sent).isEqualTo(motions);
    }

    @Test
    void withoutATurnThresholdTheOrientationWaitsForTheNextMotion() {
        turnOnTheSpot(1, 1_000);
        assertThat(rig.sent).isEmpty();

        rig.walk(Vec3.of(5, 0), 60);

        assertThat(rig.motions()).extracting(Motion::orientation).containsExactly(Orientation.heading(1));
    }

    @Test
    void fixedOrientationIsSentEachTimeThatItIsAThresholdOff() {
        useModel(Model.FPW, USUAL_TURN_THRESHOLD_RAD);

        turnOnTheSpot(0.5, 400);

        assertThat(rig.motions())
                .extracting(motion -> motion.orientation().yaw())
                .containsExactly(0.06, 0.12, 0.18);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void steadyTurnCostsOneMotionToStartAndOneToStop(boolean facesAfterMoving) {
        useModel(Model.RPW, USUAL_TURN_THRESHOLD_RAD);

        for (int frame = 1; frame <= 150; frame++) {
            rig.frame(20);
            if (facesAfterMoving) {
                rig.avatar().moveTo(START);
            }
            if (frame <= 100) {
                rig.avatar().face(Orientation.heading(frame * 0.04));
            }
            if (!facesAfterMoving) {
                rig.avatar().moveTo(START);
            }
        }

        assertThat(rig.motions()).extracting(Motion::angularVelocity).containsExactly(new Vec3(0, 0, 2), Vec3.ZERO);
        assertThat(rig.motions().get(1).orientation().angleTo(Orientation.heading(4)))
                .isLessThan(0.001);
    }

    @Test
    void wildTurningSendsAtMostTwentyMotionsASecond() {
        useModel(Model.FPW, USUAL_TURN_THRESHOLD_RAD);

        for (int frame = 1; frame <= 1_000; frame++) {
            rig.frame(1);
            rig.avatar().face(Orientation.heading(frame));
            rig.avatar().moveTo(START);
        }

        assertThat(rig.motions()).hasSize(20);
    }

    @Test
    void givenRatesAreSentAlongTheBodysAxes() {
        useModel(Model.RVB, 0);
        rig.frame(100);

        rig.avatar().face(Orientation.heading(Math.PI / 2), new Vec3(0, 0, 0.5));
        rig.avatar().moveTo(Vec3.of(500, 500.5), Vec3.of(0, 5), Vec3.of(-2.5, 1));

        assertThat(rig.motions())
                .containsExactly(new Motion(
                        T0 + 100,
                        Vec3.of(500, 500.5),
                        Vec3.of(5, 0),
                        Vec3.of(1, 0),
                        Orientation.heading(1.571),
                        new Vec3(0, 0, 0.5),
                        true,
                        0));
    }

    @Test
    void correctionPutsBackTheLastVerifiedOrientation() {
        useModel(Model.FPW, USUAL_TURN_THRESHOLD_RAD);
        VerifyingServer server = new VerifyingServer(rig);
        rig.frame(100);
        rig.avatar().face(Orientation.heading(1));
        rig.frame(100);
        rig.avatar().face(Orientation.heading(2));
        rig.avatar().moveTo(Vec3.of(550, 500));

        server.answer();
        rig.frame(0);

        assertNear(rig.avatar().position(), START);
        assertThat(rig.avatar().orientation()).isEqualTo(Orientation.heading(1));
    }

    @Test
    void angleThatIsNotFiniteThrows() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> rig.avatar().face(Orientation.heading(Double.NaN)))
                .withMessageContaining("orientation");

        assertThat(rig.avatar().orientation()).isEqualTo(Orientation.ZERO);
    }

    private void useModel(Model model, double turnThresholdRad) {
        rig.avatar().mover.setRules(RULES.withReckoning(model, RULES.thresholdM(), turnThresholdRad));
    }

    private void turnOnTheSpot(double radiansPerS, int ms) {
        for (int done = 20; done <= ms; done += 20) {
            rig.frame(20);
            rig.avatar().face(Orientation.heading(radiansPerS * done / 1000));
        }
    }
}
