package dev.plesio.protocol.terrain;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The geometry of tiles: the floor is at height zero, and whatever blocks does so at every height. */
final class TileGeometry implements Geometry {
    private final Terrain terrain;

    /** Kept for its memory, which a search reuses. */
    private @Nullable Pathfinder pathfinder;

    TileGeometry(Terrain terrain) {
        this.terrain = terrain;
    }

    @Override
    public double firstHit(Vec3 from, Vec3 to) {
        double floor = from.z() >= 0 && to.z() < 0 ? from.z() / (from.z() - to.z()) : Double.POSITIVE_INFINITY;
        return Math.min(floor, sweep(from, to));
    }

    @Override
    public double sweep(Vec3 from, Vec3 to) {
        return terrain.from(from).firstWall(from, to);
    }

    @Override
    public double floorUnder(Vec3 point) {
        return terrain.isOpen(point) ? 0 : Double.NEGATIVE_INFINITY;
    }

    @Override
    public boolean isOpen(Vec3 feet) {
        return terrain.isOpen(feet);
    }

    @Override
    public Path findPath(Vec3 from, Vec3 to, int maxVisited) {
        if (pathfinder == null) {
            pathfinder = new Pathfinder(terrain);
        }
        Pathfinder finder = terrain.isOpen(from) ? pathfinder : new Pathfinder(terrain.from(from));
        List<Vec3> points = finder.waypoints(from, to, maxVisited);
        return new Path(points, finder.reachedLimit());
    }
}
