package dev.plesio.protocol.motion;

import dev.plesio.protocol.terrain.Vec3;

/**
 * A state from which everyone extrapolates until the next one: the PDU of IEEE 1278 (DIS).
 *
 * @param timeMs world time
 * @param position metres
 * @param velocity metres a second
 * @param acceleration metres a second squared; zero in first order
 */
public record Motion(long timeMs, Vec3 position, Vec3 velocity, Vec3 acceleration) {
    public static Motion standing(long timeMs, Vec3 position) {
        return new Motion(timeMs, position, Vec3.ZERO, Vec3.ZERO);
    }

    public static Motion walking(long timeMs, Vec3 position, Vec3 velocity) {
        return new Motion(timeMs, position, velocity, Vec3.ZERO);
    }

    public Motion withTime(long newTimeMs) {
        return new Motion(newTimeMs, position, velocity, acceleration);
    }

    /** This motion as it reads after crossing the wire. A sender's ghost must follow that one, or errors add up. */
    public Motion rounded() {
        return new Motion(
                timeMs,
                Centimetres.roundPosition(position),
                Centimetres.roundRate(velocity),
                Centimetres.roundRate(acceleration));
    }
}
