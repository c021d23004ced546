package dev.plesio.protocol.motion;

import dev.plesio.protocol.terrain.Vec3;

/**
 * A rotation as a unit quaternion. Trigonometry is {@link StrictMath}'s, so that every JVM gets the same bits and stops
 * a track at the same wall.
 */
record Rotation(double w, double x, double y, double z) {
    private static final Rotation NONE = new Rotation(1, 0, 0, 0);

    /** The rotation from a body's axes to the world's. */
    static Rotation of(Orientation orientation) {
        Orientation angles = orientation.wrapped();
        return about(new Vec3(0, 0, angles.yaw()))
                .then(about(new Vec3(0, angles.pitch(), 0)))
                .then(about(new Vec3(angles.roll(), 0, 0)));
    }

    /** The rotation about a vector, by the vector's length in radians. */
    static Rotation about(Vec3 turn) {
        double angle = turn.distanceTo(Vec3.ZERO);
        if (angle == 0) {
            return NONE;
        }
        double scale = StrictMath.sin(angle / 2) / angle;
        return new Rotation(StrictMath.cos(angle / 2), turn.x() * scale, turn.y() * scale, turn.z() * scale);
    }

    /** This rotation followed by another, about the rotated axes. */
    Rotation then(Rotation next) {
        return new Rotation(
                w * next.w - x * next.x - y * next.y - z * next.z,
                w * next.x + x * next.w + y * next.z - z * next.y,
                w * next.y - x * next.z + y * next.w + z * next.x,
                w * next.z + x * next.y - y * next.x + z * next.w);
    }

    Rotation inverse() {
        return new Rotation(w, -x, -y, -z);
    }

    Vec3 apply(Vec3 vector) {
        Vec3 axis = new Vec3(x, y, z);
        Vec3 across = axis.cross(vector).times(2);
        return vector.plus(across.times(w)).plus(axis.cross(across));
    }

    /** The shortest vector for which {@link #about} gives this rotation. */
    Vec3 toTurn() {
        double sine = Math.sqrt(x * x + y * y + z * z);
        if (sine == 0) {
            return Vec3.ZERO;
        }
        return new Vec3(x, y, z).times(Math.copySign(2 * StrictMath.atan2(sine, Math.abs(w)) / sine, w));
    }

    /**
     * Converts to Euler angles through the half sum and half difference of yaw and roll. In gimbal lock (nose straight
     * up or down) one of the two is arbitrary but the other stays exact, which the usual formulas lose.
     */
    Orientation toOrientation() {
        double halfSum = StrictMath.atan2(z + x, w - y);
        double halfDifference = StrictMath.atan2(z - x, w + y);
        double pitch =
                2 * StrictMath.atan2(StrictMath.hypot(w + y, z - x), StrictMath.hypot(w - y, z + x)) - Math.PI / 2;
        return new Orientation(halfSum - halfDifference, pitch, halfSum + halfDifference).wrapped();
    }
}
