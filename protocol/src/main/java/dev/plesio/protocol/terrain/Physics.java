package dev.plesio.protocol.terrain;

/**
 * How bodies move in a 3D level. A body is an upright capsule, and its position is that of its feet.
 *
 * @param gravity in metres a second squared
 * @param jumpSpeed the upward speed at the start of a jump, in metres a second
 * @param stepM the highest step that a body walks up without jumping
 * @param maxSlopeDegrees the steepest surface that a player can climb or jump from
 */
public record Physics(
        double gravity, double jumpSpeed, double bodyRadiusM, double bodyHeightM, double stepM, int maxSlopeDegrees) {
    /** What the settings give by default. */
    public static final Physics USUAL = new Physics(9.81, 5, 0.4, 1.8, 0.5, 85);

    /** The point of a body that may pass through nothing. */
    public Vec3 centreOf(Vec3 feet) {
        return new Vec3(feet.x(), feet.y(), feet.z() + bodyHeightM / 2);
    }
}
