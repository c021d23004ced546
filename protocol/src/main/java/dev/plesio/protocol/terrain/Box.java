package dev.plesio.protocol.terrain;

/**
 * An axis-aligned box in whole centimetres. Like a tile, it includes its lower bounds and excludes its upper ones, so
 * boxes that touch do not overlap, and rounding a position for the wire never carries it into one.
 */
public record Box(int minX, int minY, int minZ, int maxX, int maxY, int maxZ) {
    /** The box of this size that stands on a position: centred on it over the ground, and rising from its height. */
    public static Box standingAt(Vec3 position, int widthCm, int depthCm, int heightCm) {
        int x = (int) Terrain.toCm(position.x()) - widthCm / 2;
        int y = (int) Terrain.toCm(position.y()) - depthCm / 2;
        int z = (int) Terrain.toCm(position.z());
        return new Box(x, y, z, x + widthCm, y + depthCm, z + heightCm);
    }

    /** The smallest box of any height that has both points at least this far inside it. */
    public static Box around(Vec3 one, Vec3 other, double marginM) {
        return new Box(
                saturatedCm(Math.min(one.x(), other.x()) - marginM),
                saturatedCm(Math.min(one.y(), other.y()) - marginM),
                Integer.MIN_VALUE,
                saturatedCm(Math.max(one.x(), other.x()) + marginM) + 1,
                saturatedCm(Math.max(one.y(), other.y()) + marginM) + 1,
                Integer.MAX_VALUE);
    }

    /** The corner with the lowest coordinates, in metres. */
    public Vec3 low() {
        return new Vec3(minX / 100.0, minY / 100.0, minZ / 100.0);
    }

    /** The corner with the highest coordinates, in metres, which is just outside. */
    public Vec3 high() {
        return new Vec3(maxX / 100.0, maxY / 100.0, maxZ / 100.0);
    }

    /** The same footprint at any height. */
    public Box column() {
        return new Box(minX, minY, Integer.MIN_VALUE, maxX, maxY, Integer.MAX_VALUE);
    }

    public boolean overlaps(Box other) {
        return minX < other.maxX
                && other.minX < maxX
                && minY < other.maxY
                && other.minY < maxY
                && minZ < other.maxZ
                && other.minZ < maxZ;
    }

    Box union(Box other) {
        return new Box(
                Math.min(minX, other.minX),
                Math.min(minY, other.minY),
                Math.min(minZ, other.minZ),
                Math.max(maxX, other.maxX),
                Math.max(maxY, other.maxY),
                Math.max(maxZ, other.maxZ));
    }

    /**
     * The fraction of a line at which it enters this box's footprint, or infinity (the slab method). A line through a
     * corner counts, so nothing slips between two boxes that touch diagonally.
     */
    double entry(Vec3 from, Vec3 to) {
        double x = Terrain.toExactCm(from.x());
        double y = Terrain.toExactCm(from.y());
        double spanX = Terrain.toExactCm(to.x()) - x;
        double spanY = Terrain.toExactCm(to.y()) - y;
        double enters = Math.max(0, Math.max(enters(x, spanX, minX, maxX), enters(y, spanY, minY, maxY)));
        double leaves = Math.min(1, Math.min(-enters(x, -spanX, minX, maxX), -enters(y, -spanY, minY, maxY)));
        return enters <= leaves ? enters : Double.POSITIVE_INFINITY;
    }

    private static double enters(double start, double span, int min, int max) {
        if (span == 0) {
            return start >= min && start < max ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
        }
        return ((span > 0 ? min : max) - start) / span;
    }

    private static int saturatedCm(double metres) {
        return (int) Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE - 1, Terrain.toCm(metres)));
    }
}
