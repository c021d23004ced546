package dev.plesio.protocol.motion;

import dev.plesio.protocol.terrain.Vec3;

/**
 * The path of a body whose velocity turns with it: a circle, a helix or a spiral. The closed form in IEEE 1278 (DIS)
 * cannot respect a maximum speed and climb, since a turn converts one into the other. So the clamped velocity is
 * integrated by Simpson's rule, and the path is the straight chords between the steps. The number of steps is bounded
 * by the rules, so a sender cannot make an arc expensive. Immutable.
 */
final class Arc {
    /** At 6 m/s and a radian a second, a chord is 1.2 mm off its circle. */
    private static final double STEP_S = 0.04;

    /** Steps grow longer only if a track lasts for over a minute. */
    private static final int MAX_STEPS = 1_536;

    private final Motion motion;
    private final MotionRules rules;
    private final double stepS;

    /** x, y and z after each step. */
    private final double[] points;

    Arc(Motion motion, MotionRules rules, double lifeS) {
        this.motion = motion;
        this.rules = rules;
        this.stepS = Math.max(STEP_S, lifeS / MAX_STEPS);
        this.points = integrate(Math.max(1, (int) Math.ceil(lifeS / stepS)));
    }

    /** How long each chord lasts. */
    double stepS() {
        return stepS;
    }

    /** The position at a time, ignoring walls and the bounds of height. */
    Vec3 pointAt(double seconds) {
        int step = Math.min((int) (seconds / stepS), points.length / 3 - 2);
        return point(step).towards(point(step + 1), seconds / stepS - step);
    }

    Vec3 velocityAt(double seconds) {
        return velocity(Rotation.of(motion.orientation()).then(turnIn(seconds)), seconds);
    }

    private double[] integrate(int chords) {
        double[] coordinates = new double[3 * (chords + 1)];
        Rotation halfStep = turnIn(stepS / 2);
        Rotation body = Rotation.of(motion.orientation());
        Vec3 before = velocity(body, 0);
        Vec3 point = motion.position();
        store(point, 0, coordinates);
        for (int step = 1; step <= chords; step++) {
            Rotation halfway = body.then(halfStep);
            body = halfway.then(halfStep);
            Vec3 middle = velocity(halfway, (step - 0.5) * stepS);
            Vec3 after = velocity(body, step * stepS);
            point = point.plus(before.plus(middle.times(4)).plus(after).times(stepS / 6));
            store(point, step, coordinates);
            before = after;
        }
        return coordinates;
    }

    private Rotation turnIn(double seconds) {
        return Rotation.about(motion.angularVelocity().times(seconds));
    }

    private Vec3 velocity(Rotation body, double seconds) {
        return rules.clamp(
                body.apply(motion.velocity().plus(motion.acceleration().times(seconds))));
    }

    private Vec3 point(int step) {
        return new Vec3(points[3 * step], points[3 * step + 1], points[3 * step + 2]);
    }

    private static void store(Vec3 point, int step, double[] coordinates) {
        coordinates[3 * step] = point.x();
        coordinates[3 * step + 1] = point.y();
        coordinates[3 * step + 2] = point.z();
    }
}
