package dev.plesio.protocol.level;

import dev.plesio.protocol.terrain.Vec3;

/** Finds where a line first meets a triangle, from either side (Möller and Trumbore's test). */
final class RayCast implements Triangles.Visitor {
    /** A long line is searched in pieces, since the box round all of it would hold far more triangles than it nears. */
    private static final double PIECE_M = 4;

    /** Each triangle is this much larger, as a share of its sides, so that no line slips between two that share one. */
    private static final double OVERLAP = 1e-6;

    private static final double MARGIN_M = 1e-3;

    private final Vec3 from;
    private final Vec3 span;
    private double first = Double.POSITIVE_INFINITY;

    private RayCast(Vec3 from, Vec3 to) {
        this.from = from;
        this.span = to.minus(from);
    }

    /** The fraction of the line at which it first meets a triangle, or infinity. */
    static double firstHit(Triangles triangles, Bounds3 bounds, Vec3 from, Vec3 to) {
        RayCast ray = new RayCast(from, to);
        double step = Math.min(1, PIECE_M / from.groundDistanceTo(to));
        double start = step == 1 ? 0 : bounds.entry(from, to);
        double end = step == 1 ? 1 : 1 - bounds.entry(to, from);
        for (; start < end && start < ray.first; start += step) {
            Vec3 pieceEnd = from.towards(to, Math.min(1, start + step));
            triangles.visit(Bounds3.around(from.towards(to, start), pieceEnd, MARGIN_M), ray);
        }
        return ray.first;
    }

    @Override
    public void visit(float[] corners, int at) {
        double ax = corners[at];
        double ay = corners[at + 1];
        double az = corners[at + 2];
        double ux = corners[at + 3] - ax;
        double uy = corners[at + 4] - ay;
        double uz = corners[at + 5] - az;
        double vx = corners[at + 6] - ax;
        double vy = corners[at + 7] - ay;
        double vz = corners[at + 8] - az;
        double px = span.y() * vz - span.z() * vy;
        double py = span.z() * vx - span.x() * vz;
        double pz = span.x() * vy - span.y() * vx;
        // For a line along the triangle's plane this is infinite, and the tests below fail.
        double scale = 1 / (ux * px + uy * py + uz * pz);
        double sx = from.x() - ax;
        double sy = from.y() - ay;
        double sz = from.z() - az;
        double u = (sx * px + sy * py + sz * pz) * scale;
        if (u >= -OVERLAP && u <= 1 + OVERLAP) {
            double qx = sy * uz - sz * uy;
            double qy = sz * ux - sx * uz;
            double qz = sx * uy - sy * ux;
            double v = (span.x() * qx + span.y() * qy + span.z() * qz) * scale;
            double fraction = (vx * qx + vy * qy + vz * qz) * scale;
            if (v >= -OVERLAP && u + v <= 1 + OVERLAP && fraction >= -OVERLAP && fraction <= 1 + OVERLAP) {
                first = Math.min(first, Math.max(0, Math.min(1, fraction)));
            }
        }
    }
}
