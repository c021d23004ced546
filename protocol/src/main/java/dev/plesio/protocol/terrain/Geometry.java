package dev.plesio.protocol.terrain;

import java.util.List;

/**
 * What the world asks of its ground, whether that is made of tiles or of triangles. Doors and solid entities are part
 * of it. Get one from {@link Terrain#geometry}, and use it from one thread.
 */
public interface Geometry {
    /**
     * The result of a search.
     *
     * @param points from the start to the goal, both included, or empty if no path was found
     * @param reachedLimit whether the search gave up, so that there may be a path after all
     */
    record Path(List<Vec3> points, boolean reachedLimit) {
        public static final Path NONE = new Path(List.of(), false);
        public static final Path GAVE_UP = new Path(List.of(), true);
    }

    /** Casts a ray: the fraction of a line at which it first meets something, or infinity. */
    double firstHit(Vec3 from, Vec3 to);

    /** The fraction of a line at which a body whose feet follow it is stopped, or infinity. */
    double sweep(Vec3 from, Vec3 to);

    /** The height of the highest surface under a point or within a step above it, or negative infinity. */
    double floorUnder(Vec3 point);

    /** Whether a body can be here: in the world, inside nothing, and over a floor. */
    boolean isOpen(Vec3 feet);

    /**
     * Finds a way to walk.
     *
     * @param maxVisited the most tiles or polygons that the search may visit
     */
    Path findPath(Vec3 from, Vec3 to, int maxVisited);
}
