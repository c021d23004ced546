package dev.plesio.protocol.level;

import dev.plesio.protocol.terrain.Box;
import dev.plesio.protocol.terrain.Physics;
import dev.plesio.protocol.terrain.Vec3;
import org.jspecify.annotations.Nullable;

/**
 * Finds what supports a body: any surface within its radius that is at about the height of its feet. The point under
 * the feet is not enough, since a capsule can stand on a ledge with that point over the drop.
 */
final class SupportSearch implements Triangles.Visitor {
    /** The rise for each metre at 85 degrees. Anything steeper is a wall, and holds nobody up. */
    private static final double WALL_SLOPE = 11.43;

    /** A capsule's round bottom rides up an edge as it would up a ramp of about this slope. */
    private static final double EDGE_SLOPE = 1;

    /** An edge counts as such if it is this far above the feet. */
    private static final double EDGE_M = 0.03;

    private final Vec3 feet;
    private final Physics physics;
    private final double radiusM;
    private final double lowestM;
    private final double maxSlope;

    private double z = Double.NEGATIVE_INFINITY;
    private double slope;
    private boolean steep;
    private boolean underFeet;
    private @Nullable Box platform;

    /** From the feet to the nearest point of the triangle at hand, as seen from above. */
    private double nearX;

    private double nearY;

    /** The tolerance widens the search, sideways and down. */
    SupportSearch(Vec3 feet, Physics physics, double maxSlope, double toleranceM) {
        this.feet = feet;
        this.physics = physics;
        this.radiusM = physics.bodyRadiusM() + toleranceM;
        this.lowestM = feet.z() - toleranceM;
        this.maxSlope = maxSlope;
    }

    /** All that can support the body is in this box. */
    Bounds3 area() {
        return new Bounds3(
                feet.x() - radiusM,
                feet.y() - radiusM,
                lowestM,
                feet.x() + radiusM,
                feet.y() + radiusM,
                feet.z() + Math.max(physics.stepM(), physics.bodyHeightM() / 2));
    }

    @Nullable
    Support result() {
        if (z > Double.NEGATIVE_INFINITY) {
            return new Support(z, true, underFeet, slope, platform);
        }
        return steep ? new Support(feet.z(), false, false, 0, null) : null;
    }

    void visit(Box box) {
        double distanceM = Math.hypot(
                Math.max(
                        0,
                        Math.max(box.low().x() - feet.x(), feet.x() - box.high().x())),
                Math.max(
                        0,
                        Math.max(box.low().y() - feet.y(), feet.y() - box.high().y())));
        double top = box.high().z();
        if (distanceM <= radiusM && touch(top, top, top, distanceM, 0)) {
            platform = box;
        }
    }

    @Override
    public void visit(float[] corners, int at) {
        double az = corners[at + 2];
        double bz = corners[at + 5];
        double cz = corners[at + 8];
        double top = Math.max(az, Math.max(bz, cz));
        double ax = corners[at] - feet.x();
        double ay = corners[at + 1] - feet.y();
        double bx = corners[at + 3] - feet.x();
        double by = corners[at + 4] - feet.y();
        double cx = corners[at + 6] - feet.x();
        double cy = corners[at + 7] - feet.y();
        double area = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
        double riseX = ((bz - az) * (cy - ay) - (by - ay) * (cz - az)) / area;
        double riseY = ((bx - ax) * (cz - az) - (bz - az) * (cx - ax)) / area;
        double rise = Math.sqrt(riseX * riseX + riseY * riseY);
        if (top < lowestM || !(rise <= WALL_SLOPE)) {
            return;
        }
        boolean over =
                (ax * by - ay * bx) * area >= 0 && (bx * cy - by * cx) * area >= 0 && (cx * ay - cy * ax) * area >= 0;
        nearX = over ? 0 : ax;
        nearY = over ? 0 : ay;
        if (!over) {
            approach(ax, ay, bx, by);
            approach(bx, by, cx, cy);
            approach(cx, cy, ax, ay);
        }
        double distanceM = Math.sqrt(nearX * nearX + nearY * nearY);
        if (distanceM <= radiusM) {
            double nearZ = az + riseX * (nearX - ax) + riseY * (nearY - ay);
            double spread = rise * (radiusM - distanceM);
            double bottom = Math.min(az, Math.min(bz, cz));
            touch(Math.max(bottom, nearZ - spread), nearZ, Math.min(top, nearZ + spread), distanceM, rise);
        }
    }

    /**
     * Considers a surface whose heights within the radius run from low to high. Returns whether it is now the support.
     * Extrapolation may sink a body into the floor as far as its centre, but a ledge beside it is no higher than a step.
     */
    private boolean touch(double low, double nearest, double high, double distanceM, double rise) {
        double highestM = feet.z() + (distanceM == 0 ? physics.bodyHeightM() / 2 : physics.stepM());
        if (high < lowestM || low > highestM) {
            return false;
        }
        if (rise > maxSlope) {
            steep = true;
            return false;
        }
        slope = Math.max(slope, distanceM > 0 && nearest > feet.z() + EDGE_M ? Math.max(rise, EDGE_SLOPE) : rise);
        underFeet |= distanceM == 0;
        double standsAt = Math.min(Math.min(high, highestM), Math.max(feet.z(), nearest));
        boolean higher = standsAt > z;
        z = Math.max(z, standsAt);
        return higher;
    }

    /** Takes the nearest point of an edge, if it is nearer than the one so far. */
    private void approach(double fromX, double fromY, double toX, double toY) {
        double spanX = toX - fromX;
        double spanY = toY - fromY;
        double along = Math.max(0, Math.min(1, -(fromX * spanX + fromY * spanY) / (spanX * spanX + spanY * spanY)));
        double x = fromX + along * spanX;
        double y = fromY + along * spanY;
        if (x * x + y * y < nearX * nearX + nearY * nearY) {
            nearX = x;
            nearY = y;
        }
    }
}
