package dev.plesio.protocol.message;

import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.MotionCodec;

/**
 * Where an entity rides on another. The library draws it there, so a game needs this only for animations.
 *
 * @param name as the carrier's kind declares it
 * @param root the carrier, or that one's carrier and so on: the first that rides nothing
 * @param offset from the root's position to the seat, along the root's axes
 * @param inControl whether the rider's client moves the root. Otherwise the rider is a passenger.
 */
public record Seat(long carrier, String name, long root, Vec3 offset, boolean inControl) {
    /** Where the root is drawn, given where the rider is and which way it faces. */
    public Vec3 rootPosition(Vec3 drawnPosition, Orientation orientation) {
        return drawnPosition.minus(orientation.toWorld(offset));
    }

    public static Seat of(Wire.Seat seat) {
        return new Seat(
                seat.getCarrier(),
                seat.getName(),
                seat.getRoot(),
                MotionCodec.read(seat.getOffset()),
                seat.getInControl());
    }
}
