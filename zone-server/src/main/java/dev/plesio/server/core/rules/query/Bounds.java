package dev.plesio.server.core.rules.query;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.entity.riding.Placement;

/** An axis-aligned bounding box on the ground, with its edges. */
public record Bounds(double minX, double minY, double maxX, double maxY) {
    /** The box around everything within a distance of a line segment. */
    public static Bounds around(Vec3 from, Vec3 to, double distanceM) {
        return new Bounds(
                Math.min(from.x(), to.x()) - distanceM,
                Math.min(from.y(), to.y()) - distanceM,
                Math.max(from.x(), to.x()) + distanceM,
                Math.max(from.y(), to.y()) + distanceM);
    }

    /** A box that an entity stays in until its next motion. */
    public static Bounds of(Track track) {
        Motion motion = track.motion();
        Vec3 start = motion.position();
        return motion.isStraight()
                ? around(start, track.positionAt(track.stopMs()), 0)
                : around(start, start, track.rules().maxSpeed() * track.rules().horizonMs() / 1000);
    }

    /** Turns a box around a rider's track into one around its seat. */
    public Bounds withSeat(Placement placement) {
        double reachM = placement.offset().distanceTo(Vec3.ZERO);
        return reachM == 0 ? this : new Bounds(minX - reachM, minY - reachM, maxX + reachM, maxY + reachM);
    }

    public boolean overlaps(Bounds other) {
        return minX <= other.maxX && other.minX <= maxX && minY <= other.maxY && other.minY <= maxY;
    }

    Bounds union(Bounds other) {
        return new Bounds(
                Math.min(minX, other.minX),
                Math.min(minY, other.minY),
                Math.max(maxX, other.maxX),
                Math.max(maxY, other.maxY));
    }

    /** Whether a point is in the box, or within a margin of it on each axis. */
    @SuppressWarnings("ShortCircuitBoolean")
    boolean contains(double x, double y, double marginM) {
        // One branch in place of four, as most points fail and the processor cannot guess at which.
        return Math.abs(2 * x - minX - maxX) <= maxX - minX + 2 * marginM
                & Math.abs(2 * y - minY - maxY) <= maxY - minY + 2 * marginM;
    }
}
