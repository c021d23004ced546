package dev.plesio.protocol.motion;

import static dev.plesio.protocol.motion.Samples.FIELD;
import static dev.plesio.protocol.motion.Samples.RULES;
import static dev.plesio.protocol.motion.Samples.T0;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.MotionRecords;
import dev.plesio.protocol.wire.WelcomeCodec;
import edu.nps.moves.deadreckoning.DeadReckoner;
import edu.nps.moves.dis.EntityStatePdu;
import edu.nps.moves.dis.Vector3Double;
import edu.nps.moves.dis.Vector3Float;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Compares the nine models with open-dis and with numerical integration. Where those differ, integration wins. */
class ModelsTest {
    private static final MotionRules UNBOUNDED =
            new MotionRules(Model.RVB, 1_000, 1_000, 1_000, 0.25, 5_000, 50, 200, 300, 4_000);
    private static final Vec3 START = new Vec3(500, 500, 500);

    private record Pose(Vec3 position, Axes axes) {}

    @Property(tries = 900, seed = "11")
    void everyModelAgreesWithOpenDis(@ForAll long seed, @ForAll Model model) {
        Random random = new Random(seed);
        Motion motion = Samples.state(START, random, 5, 2, 1).toMotion(T0, model);
        int elapsedMs = random.nextInt(6_000);
        Track track = new Track(motion, UNBOUNDED, FIELD);

        Pose expected = byOpenDis(motion, model, elapsedMs);

        assertThat(track.positionAt(T0 + elapsedMs).distanceTo(expected.position))
                .isLessThan(0.02);
        assertThat(Axes.of(track.orientationAt(T0 + elapsedMs)).distanceTo(expected.axes))
                .isLessThan(1e-5);
    }

    @Property(tries = 450, seed = "12")
    void everyModelAgreesWithNumericalIntegration(@ForAll long seed, @ForAll Model model) {
        Random random = new Random(seed);
        Motion motion = Samples.state(START, random, 5, 2, 1).toMotion(T0, model);
        int elapsedMs = random.nextInt(6_000);
        Track track = new Track(motion, UNBOUNDED, FIELD);

        Pose expected = byIntegration(motion, elapsedMs);
        Vec3 velocity = velocityOf(motion, expected.axes, elapsedMs / 1000.0);

        assertThat(track.positionAt(T0 + elapsedMs).distanceTo(expected.position))
                .isLessThan(0.02);
        assertThat(track.velocityAt(T0 + elapsedMs).groundDistanceTo(velocity)).isLessThan(1e-3);
        assertThat(Axes.of(track.orientationAt(T0 + elapsedMs)).distanceTo(expected.axes))
                .isLessThan(1e-5);
    }

    /** open-dis treats a turn of under 0.2° a second and an acceleration of under 0.1 m/s² as zero. */
    @Test
    void gentleTurnAndAccelerationCountThoughOpenDisDropsThem() {
        Motion motion = new Motion(
                T0, START, Vec3.of(50, 0), Vec3.of(0.09, 0), Orientation.ZERO, new Vec3(0, 0, 0.003), true, 0);

        Vec3 integrated = byIntegration(motion, 5_000).position;

        assertThat(new Track(motion, UNBOUNDED, FIELD).positionAt(T0 + 5_000).distanceTo(integrated))
                .isLessThan(1e-3);
        assertThat(byOpenDis(motion, Model.RVB, 5_000).position.distanceTo(integrated))
                .isGreaterThan(2);
    }

    @Property(tries = 450, seed = "13")
    void motionStartsLikeTheRealMovementAsFarAsItsModelAllows(@ForAll long seed, @ForAll Model model) {
        KinematicState state = Samples.state(START, new Random(seed), 5, 2, 1);
        Track track = new Track(state.toMotion(T0, model), UNBOUNDED, FIELD);

        Vec3 velocity = track.velocityAt(T0);
        Vec3 acceleration = track.velocityAt(T0 + 1).minus(velocity).times(1_000);
        Vec3 spin = state.orientation().angularVelocityTo(track.orientationAt(T0 + 100), 0.1);

        assertThat(velocity.groundDistanceTo(model == Model.STATIC ? Vec3.ZERO : state.velocity()))
                .isLessThan(1e-9);
        assertThat(spin.distanceTo(model.name().startsWith("R") ? state.angularVelocity() : Vec3.ZERO))
                .isLessThan(1e-9);
        if (model.name().contains("V")) {
            assertThat(acceleration.groundDistanceTo(state.acceleration())).isLessThan(0.05);
        }
    }

    @Test
    void carAtFullSpeedKeepsToItsCircle() {
        Motion motion = new Motion(
                T0, Vec3.of(500, 494), Vec3.of(6.01, 0), Vec3.ZERO, Orientation.ZERO, new Vec3(0, 0, 1), true, 0);
        Track track = new Track(motion, RULES, FIELD);

        for (int ms = 0; ms <= 6_000; ms += 7) {
            assertThat(track.positionAt(T0 + ms).distanceTo(Vec3.of(500, 500))).isCloseTo(6, within(0.0013));
        }
    }

    @ParameterizedTest
    @EnumSource(Model.class)
    void manualGivesTheSizeOfACarsRecord(Model model) {
        Orientation heading = Orientation.heading(1);
        KinematicState car = new KinematicState(
                Vec3.of(500, 500),
                heading.toWorld(Vec3.of(5, 0)),
                heading.toWorld(Vec3.of(1, 2.5)),
                heading,
                new Vec3(0, 0, 0.5));
        int handleAndAge = 2;

        int bytes = handleAndAge + MotionRecords.encodeBody(car.toMotion(T0, model)).length;

        assertThat(Path.of(System.getProperty("plesio.root"), "docs", "reference", "movement.md"))
                .content(StandardCharsets.UTF_8)
                .containsPattern(
                        "\\| `%s` \\|[^|]*\\| %d \\|".formatted(model.name().toLowerCase(Locale.ROOT), bytes));
    }

    private static Pose byIntegration(Motion motion, int elapsedMs) {
        Vec3 position = motion.position();
        Axes axes = Axes.of(motion.orientation());
        for (int ms = 0; ms < elapsedMs; ms++) {
            Axes halfway = axes.advanced(axes, motion.angularVelocity(), 0.0005);
            position =
                    position.plus(velocityOf(motion, halfway, (ms + 0.5) / 1000).times(0.001));
            axes = axes.advanced(halfway, motion.angularVelocity(), 0.001);
        }
        return new Pose(position, axes);
    }

    private static Vec3 velocityOf(Motion motion, Axes axes, double seconds) {
        Vec3 velocity = motion.velocity().plus(motion.acceleration().times(seconds));
        return motion.inBodyAxes() ? axes.toWorld(velocity) : velocity;
    }

    private static Pose byOpenDis(Motion motion, Model model, int elapsedMs) {
        EntityStatePdu pdu = new EntityStatePdu();
        pdu.getDeadReckoningParameters()
                .setDeadReckoningAlgorithm((short) WelcomeCodec.write(model).getNumber());
        Vector3Double place = pdu.getEntityLocation();
        place.setX(motion.position().x());
        place.setY(motion.position().y());
        place.setZ(motion.position().z());
        copy(motion.velocity(), pdu.getEntityLinearVelocity());
        copy(motion.acceleration(), pdu.getDeadReckoningParameters().getEntityLinearAcceleration());
        copy(motion.angularVelocity(), pdu.getDeadReckoningParameters().getEntityAngularVelocity());
        var angles = pdu.getEntityOrientation();
        angles.setPhi((float) motion.orientation().roll());
        angles.setTheta((float) motion.orientation().pitch());
        angles.setPsi((float) motion.orientation().yaw());

        DeadReckoner.perform_DR(pdu, elapsedMs / 1000.0);

        return new Pose(
                new Vec3(place.getX(), place.getY(), place.getZ()),
                Axes.of(new Orientation(angles.getPhi(), angles.getTheta(), angles.getPsi())));
    }

    private static void copy(Vec3 from, Vector3Float to) {
        to.setX((float) from.x());
        to.setY((float) from.y());
        to.setZ((float) from.z());
    }
}
