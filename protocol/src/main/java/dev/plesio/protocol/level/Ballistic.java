package dev.plesio.protocol.level;

import dev.plesio.protocol.terrain.Physics;
import dev.plesio.protocol.terrain.Vec3;

/**
 * A body in a jump or a fall. This is as much physics as bots and tests need, and no substitute for an engine's.
 *
 * @param landed whether it has reached a floor, where it stays
 * @param bumped whether a wall or a ceiling has stopped it on the way
 */
public record Ballistic(Vec3 feet, Vec3 velocity, boolean landed, boolean bumped) {
    /** A body that leaves a position with a velocity. */
    public static Ballistic from(Vec3 feet, Vec3 velocity) {
        return new Ballistic(feet, velocity, false, false);
    }

    /** The body a short time later. */
    public Ballistic after(double seconds, LevelGeometry level) {
        if (landed) {
            return this;
        }
        Physics physics = level.physics();
        Vec3 overGround = Vec3.of(velocity.x(), velocity.y());
        double speed = overGround.groundLength();
        boolean walled = speed > 0
                && level.sweep(feet, feet.plus(overGround.times(seconds + physics.bodyRadiusM() / speed))) <= 1;
        Vec3 over = walled ? feet : feet.plus(overGround.times(seconds));
        double climb = velocity.z() - physics.gravity() * seconds;
        double rise = (velocity.z() + climb) / 2 * seconds;
        boolean capped =
                rise > 0 && level.sweep(over, over.plus(new Vec3(0, 0, rise + physics.bodyHeightM() / 2))) <= 1;
        double z = capped ? over.z() : over.z() + rise;
        double floor = level.surfaceUnder(physics.centreOf(over));
        if (z <= floor) {
            return new Ballistic(new Vec3(over.x(), over.y(), floor), Vec3.ZERO, true, bumped || walled || capped);
        }
        Vec3 kept = walled ? Vec3.ZERO : overGround;
        return new Ballistic(
                new Vec3(over.x(), over.y(), z),
                new Vec3(kept.x(), kept.y(), capped ? 0 : climb),
                false,
                bumped || walled || capped);
    }
}
