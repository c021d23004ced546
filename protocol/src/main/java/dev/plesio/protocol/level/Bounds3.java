package dev.plesio.protocol.level;

import dev.plesio.protocol.terrain.Vec3;

/** An axis-aligned box in metres, which includes its faces. */
public record Bounds3(double minX, double minY, double minZ, double maxX, double maxY, double maxZ) {
    /** Contains nothing, and adds nothing to a union. */
    public static final Bounds3 EMPTY = new Bounds3(
            Double.POSITIVE_INFINITY,
            Double.POSITIVE_INFINITY,
            Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY,
            Double.NEGATIVE_INFINITY,
            Double.NEGATIVE_INFINITY);

    /** The smallest box that has both points at least this far inside it. */
    public static Bounds3 around(Vec3 one, Vec3 other, double marginM) {
        return new Bounds3(
                Math.min(one.x(), other.x()) - marginM,
                Math.min(one.y(), other.y()) - marginM,
                Math.min(one.z(), other.z()) - marginM,
                Math.max(one.x(), other.x()) + marginM,
                Math.max(one.y(), other.y()) + marginM,
                Math.max(one.z(), other.z()) + marginM);
    }

    public Bounds3 including(Vec3 point) {
        return new Bounds3(
                Math.min(minX, point.x()),
                Math.min(minY, point.y()),
                Math.min(minZ, point.z()),
                Math.max(maxX, point.x()),
                Math.max(maxY, point.y()),
                Math.max(maxZ, point.z()));
    }

    public boolean isEmpty() {
        return minX > maxX;
    }

    public Vec3 low() {
        return new Vec3(minX, minY, minZ);
    }

    public Vec3 high() {
        return new Vec3(maxX, maxY, maxZ);
    }

    public Vec3 size() {
        return high().minus(low());
    }

    /** The fraction of a line at which it enters this box: zero from inside, and infinity if it misses (slab method). */
    double entry(Vec3 from, Vec3 to) {
        Vec3 span = to.minus(from);
        double enters = Math.max(0, latestEntry(from, span));
        return enters <= Math.min(1, -latestEntry(from, span.times(-1))) ? enters : Double.POSITIVE_INFINITY;
    }

    private double latestEntry(Vec3 from, Vec3 span) {
        return Math.max(
                entry(from.x(), span.x(), minX, maxX),
                Math.max(entry(from.y(), span.y(), minY, maxY), entry(from.z(), span.z(), minZ, maxZ)));
    }

    private static double entry(double start, double span, double min, double max) {
        if (span == 0) {
            return start >= min && start <= max ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        return ((span > 0 ? min : max) - start) / span;
    }
}
