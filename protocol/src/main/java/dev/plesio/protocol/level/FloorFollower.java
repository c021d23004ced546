package dev.plesio.protocol.level;

import dev.plesio.protocol.terrain.Geometry;
import dev.plesio.protocol.terrain.Vec3;
import java.util.ArrayList;
import java.util.List;

/**
 * Lays a path's corners on the floor, and adds a waypoint wherever the slope changes. A walker goes straight from one
 * waypoint to the next, so it would otherwise cut through hills and float over stairs.
 */
public final class FloorFollower {
    /** An entity carries its path with it, so this bounds its size. */
    public static final int MAX_WAYPOINTS = 1_000;

    private static final double SAMPLE_M = 0.4;

    /** How far a leg may be above or below the floor. It is more than half a stair, so a flight of them is one leg. */
    private static final double TOLERANCE_M = 0.2;

    private FloorFollower() {}

    static Geometry.Path follow(LevelGeometry geometry, Vec3 from, List<Vec3> corners) {
        List<Vec3> path = new ArrayList<>(List.of(from));
        Vec3 at = from;
        if (Math.abs(corners.get(0).z() - from.z()) > geometry.physics().bodyHeightM() / 2) {
            at = geometry.onFloor(corners.get(0));
            path.add(at);
        }
        for (Vec3 corner : corners) {
            int steps = (int) Math.ceil(at.groundDistanceTo(corner) / SAMPLE_M - 0.05);
            List<Vec3> samples = new ArrayList<>(List.of(at));
            for (int step = 1; step <= steps; step++) {
                Vec3 over = samples.get(0).towards(corner, (double) step / steps);
                at = geometry.onFloor(new Vec3(over.x(), over.y(), at.z()));
                samples.add(at);
            }
            if (steps > 0) {
                simplify(samples, 0, steps, path);
            }
            if (path.size() > MAX_WAYPOINTS) {
                return Geometry.Path.GAVE_UP;
            }
        }
        if (path.size() == 1) {
            path.add(from);
        }
        return new Geometry.Path(path, false);
    }

    /** Adds those of the samples after the first that are needed (Douglas and Peucker's method, on heights alone). */
    private static void simplify(List<Vec3> samples, int first, int last, List<Vec3> path) {
        int worst = first;
        double worstM = TOLERANCE_M;
        double rise = (samples.get(last).z() - samples.get(first).z()) / (last - first);
        for (int i = first + 1; i < last; i++) {
            double offM = Math.abs(samples.get(i).z() - samples.get(first).z() - rise * (i - first));
            if (offM > worstM) {
                worst = i;
                worstM = offM;
            }
        }
        if (worst == first) {
            path.add(samples.get(last));
        } else {
            simplify(samples, first, worst, path);
            simplify(samples, worst, last, path);
        }
    }
}
