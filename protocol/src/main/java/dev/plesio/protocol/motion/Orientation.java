package dev.plesio.protocol.motion;

import dev.plesio.protocol.terrain.Vec3;

/**
 * Which way a body faces, in radians. A body's own x axis points ahead and its z axis up. Starting in line with the
 * world's axes, it turns by the yaw about its z axis, then by the pitch about its y axis, then by the roll about its x
 * axis, as in IEEE 1278 (DIS).
 *
 * @param roll turns y towards z
 * @param pitch turns z towards x, so a positive pitch lowers the nose
 * @param yaw the heading: turns x towards y
 */
public record Orientation(double roll, double pitch, double yaw) {
    /** Level and facing along x. It takes no bytes on the wire. */
    public static final Orientation ZERO = new Orientation(0, 0, 0);

    /** Level, and facing this far from x towards y. */
    public static Orientation heading(double yaw) {
        return new Orientation(0, 0, yaw);
    }

    /** Converts a vector from the body's axes to the world's. */
    public Vec3 toWorld(Vec3 inBody) {
        return Rotation.of(this).apply(inBody);
    }

    /** Converts a vector from the world's axes to the body's. */
    public Vec3 toBody(Vec3 inWorld) {
        return Rotation.of(this).inverse().apply(inWorld);
    }

    /** This orientation after turning steadily about the body's own axes. */
    public Orientation turned(Vec3 angularVelocity, double seconds) {
        return Rotation.of(this)
                .then(Rotation.about(angularVelocity.times(seconds)))
                .toOrientation();
    }

    /** The angular velocity that turns this orientation into another in the given time, by the shortest turn. */
    public Vec3 angularVelocityTo(Orientation other, double seconds) {
        return equals(other)
                ? Vec3.ZERO
                : Rotation.of(this).inverse().then(Rotation.of(other)).toTurn().times(1 / seconds);
    }

    /** The angle of the shortest turn to another orientation, from 0 to π. */
    public double angleTo(Orientation other) {
        return angularVelocityTo(other, 1).distanceTo(Vec3.ZERO);
    }

    public boolean isFinite() {
        return Double.isFinite(roll) && Double.isFinite(pitch) && Double.isFinite(yaw);
    }

    /** The same orientation, with each angle between −π and π. */
    public Orientation wrapped() {
        return new Orientation(wrap(roll), wrap(pitch), wrap(yaw));
    }

    private static double wrap(double angle) {
        return Math.abs(angle) <= Math.PI ? angle : Math.IEEEremainder(angle, 2 * Math.PI);
    }
}
