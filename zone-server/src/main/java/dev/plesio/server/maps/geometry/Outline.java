package dev.plesio.server.maps.geometry;

import java.awt.geom.AffineTransform;
import java.awt.geom.Rectangle2D;
import java.util.Arrays;

/** The shape of an object, in pixels, which can be filled row by row. */
public sealed interface Outline {
    static Outline rectangle(double x, double y, double width, double height) {
        return new Polygon(new double[] {x, y, x + width, y, x + width, y + height, x, y + height}, true);
    }

    /** A rectangle whose shorter sides are half circles. */
    static Outline capsule(double width, double height) {
        int quarter = 8;
        double radius = Math.min(Math.abs(width), Math.abs(height)) / 2;
        double[] points = new double[2 * 4 * (quarter + 1)];
        for (int corner = 0, i = 0; corner < 4; corner++) {
            double x = width / 2 + (Math.abs(width) / 2 - radius) * (corner == 0 || corner == 3 ? 1 : -1);
            double y = height / 2 + (Math.abs(height) / 2 - radius) * (corner < 2 ? 1 : -1);
            for (int step = 0; step <= quarter; step++) {
                double angle = (corner + step / (double) quarter) * Math.PI / 2;
                points[i++] = x + radius * StrictMath.cos(angle);
                points[i++] = y + radius * StrictMath.sin(angle);
            }
        }
        return new Polygon(points, true);
    }

    /** Whether it is more than a point. */
    default boolean hasExtent() {
        Rectangle2D box = bounds();
        return box.getWidth() > 0 || box.getHeight() > 0;
    }

    /** Whether the shape fills its bounding box. */
    boolean isBox();

    /** A polygon within a twentieth of a tile of the shape, as alternating x and y. A line is traced there and back. */
    double[] corners(double tileSize);

    Outline transformed(AffineTransform transform);

    Rectangle2D bounds();

    /**
     * The x at which a horizontal line enters and leaves the shape, alternating, from left to right. For a shape that
     * is only a line, each entry equals its exit.
     */
    double[] crossings(double y);

    /** How many steps {@link #crossings} takes. */
    int edges();

    /** A chain of points, as alternating x and y. If it is not filled, it is a line or a point. */
    @SuppressWarnings("ArrayRecordComponent") // Outlines are never compared, and their points never change.
    record Polygon(double[] points, boolean filled) implements Outline {
        @Override
        public boolean isBox() {
            return bounds().isEmpty() || (filled && points.length == 8 && (isAxisAligned(0) || isAxisAligned(1)));
        }

        /** Whether its edges are alternately parallel to each axis, starting with this one, within rounding errors. */
        private boolean isAxisAligned(int firstAxis) {
            for (int edge = 0; edge < 4; edge++) {
                int at = 2 * edge + (firstAxis + edge) % 2;
                if (Math.abs(points[at] - points[(at + 2) % 8]) > 1e-7) {
                    return false;
                }
            }
            return true;
        }

        @Override
        public double[] corners(double tileSize) {
            double[] corners = Arrays.copyOf(points, filled ? points.length : Math.max(2, 2 * points.length - 4));
            for (int to = points.length, from = points.length - 4; to < corners.length; to += 2, from -= 2) {
                System.arraycopy(points, from, corners, to, 2);
            }
            return corners;
        }

        @Override
        public Outline transformed(AffineTransform transform) {
            double[] moved = new double[points.length];
            transform.transform(points, 0, moved, 0, points.length / 2);
            return new Polygon(moved, filled);
        }

        @Override
        public Rectangle2D bounds() {
            Rectangle2D bounds = new Rectangle2D.Double(points[0], points[1], 0, 0);
            for (int i = 2; i < points.length; i += 2) {
                bounds.add(points[i], points[i + 1]);
            }
            return bounds;
        }

        @Override
        public double[] crossings(double y) {
            double[] found = new double[2];
            int count = 0;
            for (int to = 0, from = filled ? points.length - 2 : 0; to < points.length; from = to, to += 2) {
                if ((points[from + 1] <= y) != (points[to + 1] <= y)) {
                    found = count == found.length ? Arrays.copyOf(found, count * 2) : found;
                    double along = (y - points[from + 1]) / (points[to + 1] - points[from + 1]);
                    found[count++] = points[from] + along * (points[to] - points[from]);
                    if (!filled) {
                        found[count] = found[count - 1];
                        count++;
                    }
                }
            }
            Arrays.sort(found, 0, count);
            return count == found.length ? found : Arrays.copyOf(found, count);
        }

        @Override
        public int edges() {
            return points.length / 2;
        }
    }

    /** The points centre + a cos t + b sin t, a form that any rotation or projection keeps. */
    record Ellipse(double centreX, double centreY, double ax, double ay, double bx, double by) implements Outline {
        @Override
        public boolean isBox() {
            return bounds().isEmpty();
        }

        @Override
        public double[] corners(double tileSize) {
            double radius = Math.max(Math.hypot(ax, ay), Math.hypot(bx, by)) / tileSize;
            int count = 4 * (int) Math.max(4, Math.min(256, Math.ceil(3 * Math.sqrt(radius))));
            double[] corners = new double[2 * count];
            for (int i = 0; i < count; i++) {
                double cos = StrictMath.cos(2 * Math.PI * i / count);
                double sin = StrictMath.sin(2 * Math.PI * i / count);
                corners[2 * i] = centreX + ax * cos + bx * sin;
                corners[2 * i + 1] = centreY + ay * cos + by * sin;
            }
            return corners;
        }

        @Override
        public Outline transformed(AffineTransform transform) {
            double[] parts = {centreX, centreY, ax, ay, bx, by};
            transform.transform(parts, 0, parts, 0, 1);
            transform.deltaTransform(parts, 2, parts, 2, 2);
            return new Ellipse(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]);
        }

        @Override
        public Rectangle2D bounds() {
            double reachX = Math.hypot(ax, bx);
            double reachY = Math.hypot(ay, by);
            return new Rectangle2D.Double(centreX - reachX, centreY - reachY, 2 * reachX, 2 * reachY);
        }

        @Override
        public double[] crossings(double y) {
            double reachSquared = ay * ay + by * by;
            double dy = y - centreY;
            if (dy * dy >= reachSquared) {
                return new double[0];
            }
            double middle = centreX + dy * (ax * ay + bx * by) / reachSquared;
            double half = Math.abs(ax * by - ay * bx) * Math.sqrt(reachSquared - dy * dy) / reachSquared;
            return new double[] {middle - half, middle + half};
        }

        @Override
        public int edges() {
            return 4;
        }
    }
}
