package dev.plesio.protocol.wire;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Box;
import dev.plesio.protocol.terrain.Solid;
import dev.plesio.protocol.v1.Wire;

/** Converts between a solid entity's pose, its box and the wire's {@code Solid} message. */
public final class SolidCodec {
    private static final double QUARTER_TURN_RAD = Math.PI / 2;

    private SolidCodec() {}

    /** The message for an entity that stands like this, without its state. Its yaw is rounded to a quarter turn. */
    public static Wire.Solid.Builder write(long id, Motion pose) {
        return Wire.Solid.newBuilder()
                .setId(id)
                .setPosition(MotionCodec.writePosition(pose.position()))
                .setQuarterTurns(quarterTurns(pose.orientation()));
    }

    public static Motion poseOf(Wire.Solid solid, long timeMs) {
        return Motion.standing(timeMs, MotionCodec.read(solid.getPosition()))
                .withOrientation(turned(solid.getQuarterTurns()));
    }

    /** The nearest orientation that a solid entity can have. */
    public static Orientation snapped(Orientation orientation) {
        return turned(quarterTurns(orientation));
    }

    /** Throws an {@link IllegalArgumentException} if no kind can have a box of this size. */
    public static void requirePossible(Wire.Vector size) {
        int longest = Math.max(size.getX(), Math.max(size.getY(), size.getZ()));
        if (Math.min(size.getX(), Math.min(size.getY(), size.getZ())) < 1 || longest > Solid.MAX_SIDE_M * 100) {
            throw new IllegalArgumentException("each side of a box is from 1 cm to " + Solid.MAX_SIDE_M + " m");
        }
    }

    /** The box of an entity that stands like this, given its kind's {@code box}. */
    public static Box boxOf(Motion pose, Wire.Vector size) {
        return quarterTurns(pose.orientation()) % 2 == 0
                ? Box.standingAt(pose.position(), size.getX(), size.getY(), size.getZ())
                : Box.standingAt(pose.position(), size.getY(), size.getX(), size.getZ());
    }

    private static Orientation turned(int quarterTurns) {
        return new Orientation(0, 0, (quarterTurns & 3) * QUARTER_TURN_RAD).wrapped();
    }

    private static int quarterTurns(Orientation orientation) {
        return (int) Math.round(orientation.yaw() / QUARTER_TURN_RAD) & 3;
    }
}
