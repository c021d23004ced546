package dev.plesio.protocol.terrain;

import org.jspecify.annotations.Nullable;

/**
 * What a 3D level adds to its {@link Terrain}, whose tiles are all open and only give its extent and hold its doors.
 *
 * @param lowM the least height. Whoever falls below it has left the level.
 * @param highM the greatest height
 * @param shape its triangles. A client is not sent them, and has null.
 */
public record Level(
        double lowM,
        double highM,
        Physics physics,
        @Nullable Shape shape) {
    /** Nothing falls faster than this, in metres a second. */
    public static final double MAX_FALL_SPEED = 200;

    /** The largest dead reckoning threshold, in metres. Floors are looked for within a little more than this. */
    public static final double MAX_THRESHOLD_M = 0.3;

    /** The part of a level that never changes. Thread-safe. */
    public interface Shape {
        /** This shape with the doors and solid entities of a terrain. */
        Geometry with(Terrain obstacles);

        /** A checksum, which differs for shapes that differ. */
        long checksum();
    }

    /** Whether a height is within the level's. */
    public boolean spans(double z) {
        return z >= lowM && z <= highM;
    }
}
