package dev.plesio.protocol.motion;

import dev.plesio.protocol.terrain.Vec3;
import org.jspecify.annotations.Nullable;

/**
 * A dead-reckoning update: an entity's state at one time, from which everyone extrapolates until the next update. IEEE
 * 1278 (DIS) calls it an entity state PDU. The parts that the sender's {@link Model} leaves out are zero.
 *
 * @param timeMs world time
 * @param position metres
 * @param velocity metres a second
 * @param acceleration metres a second squared: the rate at which the three components of {@code velocity} change
 * @param angularVelocity radians a second about the body's own axes
 * @param inBodyAxes whether velocity and acceleration are along the body's axes, and so turn with it
 * @param walkMs if positive, the motion ends after this long. Only the server makes such motions. The value 1 is
 *     special: it marks a teleport or a stop, which puts the entity at {@code position} at once.
 * @param maxSpeed the speed that it is clamped to, or zero for the world's. Only the server sets this.
 * @param stopMs if positive, it would reach an obstacle after this long, and so stops a millisecond before. Whoever
 *     extrapolates it then need not know the obstacle.
 */
public record Motion(
        long timeMs,
        Vec3 position,
        Vec3 velocity,
        Vec3 acceleration,
        Orientation orientation,
        Vec3 angularVelocity,
        boolean inBodyAxes,
        int walkMs,
        double maxSpeed,
        int stopMs) {

    /** A motion that only the map stops. */
    public Motion(
            long timeMs,
            Vec3 position,
            Vec3 velocity,
            Vec3 acceleration,
            Orientation orientation,
            Vec3 angularVelocity,
            boolean inBodyAxes,
            int walkMs,
            double maxSpeed) {
        this(timeMs, position, velocity, acceleration, orientation, angularVelocity, inBodyAxes, walkMs, maxSpeed, 0);
    }
    /** A motion that keeps to the world's maximum speed. */
    public Motion(
            long timeMs,
            Vec3 position,
            Vec3 velocity,
            Vec3 acceleration,
            Orientation orientation,
            Vec3 angularVelocity,
            boolean inBodyAxes,
            int walkMs) {
        this(timeMs, position, velocity, acceleration, orientation, angularVelocity, inBodyAxes, walkMs, 0);
    }

    /** A motion in world axes, without orientation. */
    public Motion(long timeMs, Vec3 position, Vec3 velocity, Vec3 acceleration) {
        this(timeMs, position, velocity, acceleration, Orientation.ZERO, Vec3.ZERO, false, 0);
    }

    public static Motion standing(long timeMs, Vec3 position) {
        return new Motion(timeMs, position, Vec3.ZERO, Vec3.ZERO);
    }

    public static Motion walking(long timeMs, Vec3 position, Vec3 velocity) {
        return new Motion(timeMs, position, velocity, Vec3.ZERO);
    }

    /** Whether it keeps its direction and its speed. */
    public boolean isStraight() {
        return acceleration.equals(Vec3.ZERO) && !(inBodyAxes && !angularVelocity.equals(Vec3.ZERO));
    }

    public Motion withTime(long newTimeMs) {
        return new Motion(
                newTimeMs,
                position,
                velocity,
                acceleration,
                orientation,
                angularVelocity,
                inBodyAxes,
                walkMs,
                maxSpeed,
                stopMs);
    }

    public Motion withVelocity(Vec3 newVelocity) {
        return new Motion(
                timeMs,
                position,
                newVelocity,
                acceleration,
                orientation,
                angularVelocity,
                inBodyAxes,
                walkMs,
                maxSpeed,
                stopMs);
    }

    public Motion withOrientation(Orientation newOrientation) {
        return new Motion(
                timeMs,
                position,
                velocity,
                acceleration,
                newOrientation,
                angularVelocity,
                inBodyAxes,
                walkMs,
                maxSpeed,
                stopMs);
    }

    public Motion withWalkMs(int newWalkMs) {
        return new Motion(
                timeMs,
                position,
                velocity,
                acceleration,
                orientation,
                angularVelocity,
                inBodyAxes,
                newWalkMs,
                maxSpeed,
                stopMs);
    }

    public Motion withMaxSpeed(double newMaxSpeed) {
        return newMaxSpeed == maxSpeed
                ? this
                : new Motion(
                        timeMs,
                        position,
                        velocity,
                        acceleration,
                        orientation,
                        angularVelocity,
                        inBodyAxes,
                        walkMs,
                        newMaxSpeed,
                        stopMs);
    }

    public Motion withStopMs(int newStopMs) {
        return newStopMs == stopMs
                ? this
                : new Motion(
                        timeMs,
                        position,
                        velocity,
                        acceleration,
                        orientation,
                        angularVelocity,
                        inBodyAxes,
                        walkMs,
                        maxSpeed,
                        newStopMs);
    }

    /** This motion rounded as on the wire. A sender must extrapolate from the rounded motion, as its receivers do. */
    public Motion rounded() {
        return new Motion(
                timeMs,
                Centimetres.roundPosition(position),
                Centimetres.roundRate(velocity),
                Centimetres.roundRate(acceleration),
                Milliradians.round(orientation),
                Milliradians.round(angularVelocity),
                inBodyAxes,
                walkMs,
                maxSpeed,
                stopMs);
    }

    // Written out to compare the time first. It nearly always decides, and the other parts are objects of their own.
    @Override
    public final boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Motion that
                        && timeMs == that.timeMs
                        && walkMs == that.walkMs
                        && stopMs == that.stopMs
                        && inBodyAxes == that.inBodyAxes
                        && Double.compare(maxSpeed, that.maxSpeed) == 0
                        && position.equals(that.position)
                        && velocity.equals(that.velocity)
                        && acceleration.equals(that.acceleration)
                        && orientation.equals(that.orientation)
                        && angularVelocity.equals(that.angularVelocity));
    }

    @Override
    public final int hashCode() {
        return 31 * Long.hashCode(timeMs) + position.hashCode();
    }
}
