package dev.plesio.server.maps.level;

import dev.plesio.protocol.level.Bounds3;
import dev.plesio.protocol.level.LevelGeometry;
import dev.plesio.protocol.level.Triangles;
import dev.plesio.protocol.terrain.Vec3;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/**
 * Draws a level from above: higher ground lighter, slopes shaded, and walls dark, even those under a roof. Where there is
 * nothing it is transparent. It sets pixels only, so it needs no display.
 */
public final class LevelPicture {
    private static final int LOW = 0x7C9473;
    private static final int HIGH = 0xF2EFE6;
    private static final int WALL = 0x39424E;
    private static final int OPAQUE = 0xFF000000;

    /** A triangle that rises more than this for each metre is drawn as a wall, if it is higher than a step. */
    private static final double WALL_SLOPE = 3;

    private final Bounds3 area;
    private final double pixelM;
    private final int width;
    private final int height;
    private final float[] tops;
    private final BufferedImage image;

    /** Draws an area of a level, whose longer side gets this many pixels. */
    public LevelPicture(LevelGeometry level, Bounds3 area, int sidePx) {
        this.area = area;
        this.pixelM = Math.max(area.size().x(), area.size().y()) / sidePx;
        this.width = Math.max(1, (int) Math.round(area.size().x() / pixelM));
        this.height = Math.max(1, (int) Math.round(area.size().y() / pixelM));
        this.tops = new float[width * height];
        this.image = new BufferedImage(width, height, BufferedImage.TYPE_INT_ARGB);
        Arrays.fill(tops, Float.NEGATIVE_INFINITY);
        Triangles triangles = level.shape().triangles();
        triangles.visit(area, this::fill);
        shade();
        triangles.visit(
                area, (corners, at) -> outline(corners, at, level.physics().stepM()));
    }

    public void line(List<Vec3> points, int sidePx, int colour) {
        for (int i = 1; i < points.size(); i++) {
            int steps = 1 + (int) (points.get(i - 1).groundDistanceTo(points.get(i)) / pixelM);
            for (int step = 0; step <= steps; step++) {
                mark(points.get(i - 1).towards(points.get(i), (double) step / steps), sidePx, colour);
            }
        }
    }

    public void mark(Vec3 centre, int sidePx, int colour) {
        int left = (int) Math.floor((centre.x() - area.minX()) / pixelM) - sidePx / 2;
        int top = (int) Math.floor((centre.y() - area.minY()) / pixelM) - sidePx / 2;
        for (int y = Math.max(top, 0); y < Math.min((long) top + sidePx, height); y++) {
            for (int x = Math.max(left, 0); x < Math.min((long) left + sidePx, width); x++) {
                image.setRGB(x, y, OPAQUE | colour);
            }
        }
    }

    public void writePng(OutputStream bytes) throws IOException {
        try (ImageOutputStream png = new MemoryCacheImageOutputStream(bytes)) {
            ImageIO.write(image, "png", png);
        }
    }

    /** Raises each pixel whose centre is under a triangle to that triangle's height. */
    private void fill(float[] corners, int at) {
        double ax = (corners[at] - area.minX()) / pixelM - 0.5;
        double ay = (corners[at + 1] - area.minY()) / pixelM - 0.5;
        double ux = (corners[at + 3] - corners[at]) / pixelM;
        double uy = (corners[at + 4] - corners[at + 1]) / pixelM;
        double vx = (corners[at + 6] - corners[at]) / pixelM;
        double vy = (corners[at + 7] - corners[at + 1]) / pixelM;
        double twiceArea = ux * vy - uy * vx;
        int lastX = (int) Math.min(width - 1, Math.floor(ax + Math.max(0, Math.max(ux, vx))));
        int lastY = (int) Math.min(height - 1, Math.floor(ay + Math.max(0, Math.max(uy, vy))));
        for (int y = (int) Math.max(0, Math.ceil(ay + Math.min(0, Math.min(uy, vy)))); y <= lastY; y++) {
            for (int x = (int) Math.max(0, Math.ceil(ax + Math.min(0, Math.min(ux, vx)))); x <= lastX; x++) {
                double u = ((x - ax) * vy - (y - ay) * vx) / twiceArea;
                double v = (ux * (y - ay) - uy * (x - ax)) / twiceArea;
                if (u >= -1e-4 && v >= -1e-4 && u + v <= 1 + 1e-4) {
                    double z = corners[at + 2] * (1 - u - v) + corners[at + 5] * u + corners[at + 8] * v;
                    tops[y * width + x] = Math.max(tops[y * width + x], (float) z);
                }
            }
        }
    }

    private void shade() {
        double lowest = Double.POSITIVE_INFINITY;
        double highest = Double.NEGATIVE_INFINITY;
        for (float top : tops) {
            lowest = Float.isFinite(top) ? Math.min(lowest, top) : lowest;
            highest = Math.max(highest, top);
        }
        for (int i = 0; i < tops.length; i++) {
            if (Float.isFinite(tops[i])) {
                // The light comes from the upper left.
                double rise = i % width > 0 && i > width ? (tops[i] - tops[i - width - 1]) / pixelM : 0;
                double light = Double.isFinite(rise) ? 0.9 + Math.max(-0.35, Math.min(0.1, rise / 4)) : 0.9;
                image.setRGB(i % width, i / width, colour((tops[i] - lowest) / Math.max(1, highest - lowest), light));
            }
        }
    }

    private static int colour(double share, double light) {
        int colour = OPAQUE;
        for (int shift = 0; shift < 24; shift += 8) {
            int low = (LOW >> shift) & 0xFF;
            colour |= (int) ((low + (((HIGH >> shift) & 0xFF) - low) * share) * light) << shift;
        }
        return colour;
    }

    private void outline(float[] corners, int at, double stepM) {
        float top = Math.max(corners[at + 2], Math.max(corners[at + 5], corners[at + 8]));
        if (top - Math.min(corners[at + 2], Math.min(corners[at + 5], corners[at + 8])) > stepM) {
            Vec3 a = new Vec3(corners[at], corners[at + 1], corners[at + 2]);
            Vec3 b = new Vec3(corners[at + 3], corners[at + 4], corners[at + 5]);
            Vec3 c = new Vec3(corners[at + 6], corners[at + 7], corners[at + 8]);
            Vec3 normal = b.minus(a).cross(c.minus(a));
            if (normal.groundLength() > WALL_SLOPE * Math.abs(normal.z())) {
                line(List.of(a, b, c), 1, WALL);
            }
        }
    }
}
