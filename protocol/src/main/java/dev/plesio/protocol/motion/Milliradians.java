package dev.plesio.protocol.motion;

import dev.plesio.protocol.terrain.Vec3;

/** The wire's fixed point for angles and their rates: 32-bit milliradians. Values beyond its range saturate. */
public final class Milliradians {
    private Milliradians() {}

    /** Rounds to the nearest. */
    public static int of(double radians) {
        return (int) Math.rint(radians * 1000);
    }

    public static double toRadians(int milliradians) {
        return milliradians / 1000.0;
    }

    public static Orientation toOrientation(int roll, int pitch, int yaw) {
        return (roll | pitch | yaw) == 0
                ? Orientation.ZERO
                : new Orientation(toRadians(roll), toRadians(pitch), toRadians(yaw));
    }

    public static Vec3 toAngularVelocity(int x, int y, int z) {
        return (x | y | z) == 0 ? Vec3.ZERO : new Vec3(toRadians(x), toRadians(y), toRadians(z));
    }

    static Orientation round(Orientation orientation) {
        return toOrientation(of(orientation.roll()), of(orientation.pitch()), of(orientation.yaw()));
    }

    static Vec3 round(Vec3 angularVelocity) {
        return toAngularVelocity(of(angularVelocity.x()), of(angularVelocity.y()), of(angularVelocity.z()));
    }
}
