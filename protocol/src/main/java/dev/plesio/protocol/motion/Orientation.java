package dev.plesio.protocol.motion;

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
}
