package dev.plesio.protocol.terrain;

/** Tests whether points and segments keep a margin from walls, so that a walker slightly off its path still passes. */
final class Clearance {
    /** Less than half a tile, so that a corridor one tile wide has room. */
    private static final double MARGIN_TILES = 0.3;

    private static final double TOLERANCE = 1e-9;

    private final Terrain terrain;

    Clearance(Terrain terrain) {
        this.terrain = terrain;
    }

    /** Whether no wall is within the margin of a point. */
    boolean hasMargin(Vec3 position) {
        Vec3 point = inTiles(position);
        for (int x = floor(point.x() - MARGIN_TILES); x <= floor(point.x() + MARGIN_TILES); x++) {
            for (int y = floor(point.y() - MARGIN_TILES); y <= floor(point.y() + MARGIN_TILES); y++) {
                if (terrain.isObstructed(x, y) && distanceToTile(point, x, y) < MARGIN_TILES) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Whether a segment is clear, and keeps from each wall the margin or else as much as one of its own ends does. */
    boolean allows(Vec3 from, Vec3 to) {
        if (!terrain.isClear(from, to)) {
            return false;
        }
        Vec3 left = inTiles(from.x() <= to.x() ? from : to);
        Vec3 right = inTiles(from.x() <= to.x() ? to : from);
        double span = right.x() - left.x();
        double rise = right.y() - left.y();
        for (int x = floor(left.x() - MARGIN_TILES); x <= floor(right.x() + MARGIN_TILES); x++) {
            double enterY = span == 0 ? left.y() : left.y() + rise * fraction((x - MARGIN_TILES - left.x()) / span);
            double leaveY =
                    span == 0 ? right.y() : left.y() + rise * fraction((x + 1 + MARGIN_TILES - left.x()) / span);
            int lastY = floor(Math.max(enterY, leaveY) + MARGIN_TILES);
            for (int y = floor(Math.min(enterY, leaveY) - MARGIN_TILES); y <= lastY; y++) {
                if (terrain.isObstructed(x, y) && grazes(left, right, x, y)) {
                    return false;
                }
            }
        }
        return true;
    }

    /** A segment that misses a square is nearest to it at one of its own ends, or at one of the square's corners. */
    private static boolean grazes(Vec3 from, Vec3 to, int x, int y) {
        double wanted = Math.min(MARGIN_TILES, Math.min(distanceToTile(from, x, y), distanceToTile(to, x, y)));
        for (int corner = 0; corner < 4; corner++) {
            if (distanceToSegment(from, to, x + (corner & 1), y + (corner >> 1)) < wanted - TOLERANCE) {
                return true;
            }
        }
        return false;
    }

    private static double distanceToTile(Vec3 point, int x, int y) {
        double dx = point.x() - x - fraction(point.x() - x);
        double dy = point.y() - y - fraction(point.y() - y);
        return Math.sqrt(dx * dx + dy * dy);
    }

    private static double distanceToSegment(Vec3 from, Vec3 to, int x, int y) {
        double spanX = to.x() - from.x();
        double spanY = to.y() - from.y();
        double squared = spanX * spanX + spanY * spanY;
        double along = squared == 0 ? 0 : fraction(((x - from.x()) * spanX + (y - from.y()) * spanY) / squared);
        return from.towards(to, along).groundDistanceTo(Vec3.of(x, y));
    }

    private Vec3 inTiles(Vec3 position) {
        return position.times(1 / terrain.tileSizeM());
    }

    private static double fraction(double value) {
        return Math.max(0, Math.min(1, value));
    }

    private static int floor(double value) {
        return (int) Math.floor(value);
    }
}
