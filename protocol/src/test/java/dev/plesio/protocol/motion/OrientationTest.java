package dev.plesio.protocol.motion;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.plesio.protocol.terrain.Vec3;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OrientationTest {
    @Test
    void yawTurnsTheNoseTowardsYAndPitchLowersIt() {
        Vec3 nose = new Orientation(0, Math.PI / 6, Math.PI / 2).toWorld(Vec3.of(2, 0));

        assertThat(nose.distanceTo(new Vec3(0, Math.sqrt(3), -1))).isLessThan(1e-12);
    }

    @Test
    void headingsEitherSideOfAHalfTurnAreClose() {
        Orientation from = Orientation.heading(Math.PI - 0.1);
        Orientation to = Orientation.heading(0.1 - Math.PI);

        assertThat(from.angleTo(to)).isCloseTo(0.2, within(1e-12));
        assertThat(from.angularVelocityTo(to, 0.5).distanceTo(new Vec3(0, 0, 0.4)))
                .isLessThan(1e-12);
    }

    @ParameterizedTest
    @ValueSource(doubles = {-Math.PI / 2, Math.PI / 2})
    void rollingWithTheNoseStraightUpOrDownLosesNothing(double pitch) {
        Orientation rolled = new Orientation(0.3, pitch, 1).turned(Vec3.of(0.5, 0), 1);

        assertThat(Axes.of(rolled).distanceTo(Axes.of(new Orientation(0.8, pitch, 1))))
                .isLessThan(1e-12);
    }

    @Property(tries = 300, seed = "14")
    void angularVelocityBetweenTwoOrientationsLeadsFromOneToTheOther(@ForAll long seed) {
        Random random = new Random(seed);
        Orientation from = Samples.orientation(random);
        Orientation to = Samples.orientation(random);

        Orientation reached = from.turned(from.angularVelocityTo(to, 0.25), 0.25);

        assertThat(Axes.of(reached).distanceTo(Axes.of(to))).isLessThan(1e-12);
        assertThat(from.angleTo(to)).isBetween(0.0, Math.PI);
    }
}
