package dev.plesio.game;

import dev.plesio.protocol.terrain.Vec3;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An object on a map. Its centre, width and height are those of the box around it; a point has no width or height.
 *
 * @param type Tiled's class, or empty
 * @param properties Tiled's custom properties, as text
 * @param outline the corners of its shape, in order, or none if it fills its box. A line's corners run there and back.
 */
public record Place(
        String name,
        String type,
        Vec3 centre,
        double widthM,
        double heightM,
        Map<String, String> properties,
        List<Vec3> outline) {
    public Place {
        properties = Collections.unmodifiableMap(new LinkedHashMap<>(properties));
        outline = List.copyOf(outline);
    }

    /** A place that fills its box. */
    public Place(String name, String type, Vec3 centre, double widthM, double heightM, Map<String, String> properties) {
        this(name, type, centre, widthM, heightM, properties, List.of());
    }

    /**
     * A place with these corners, in order.
     *
     * @throws IllegalArgumentException if there are none, or one is not finite
     */
    public static Place polygon(String name, String type, List<Vec3> corners, Map<String, String> properties) {
        if (corners.isEmpty() || !corners.stream().allMatch(Vec3::isFinite)) {
            throw new IllegalArgumentException("the place " + name + " needs corners that are finite, not " + corners);
        }
        DoubleSummaryStatistics x = corners.stream().mapToDouble(Vec3::x).summaryStatistics();
        DoubleSummaryStatistics y = corners.stream().mapToDouble(Vec3::y).summaryStatistics();
        Vec3 centre = Vec3.of((x.getMin() + x.getMax()) / 2, (y.getMin() + y.getMax()) / 2);
        return new Place(name, type, centre, x.getMax() - x.getMin(), y.getMax() - y.getMin(), properties, corners);
    }

    /** A box that is on no map. */
    public static Place around(Vec3 centre, double widthM, double heightM) {
        return new Place("", "", centre, widthM, heightM, Map.of());
    }

    /** Whether this is its name or its class, in any letter case. */
    public boolean is(String nameOrClass) {
        return nameOrClass.equalsIgnoreCase(name.strip()) || nameOrClass.equalsIgnoreCase(type.strip());
    }

    /** Whether the position is in its shape or on its edge, as seen from above. */
    public boolean contains(Vec3 position) {
        return isCrossedBy(position, position);
    }

    /** Whether the straight way between two positions touches its shape, however thin that is, as seen from above. */
    public boolean isCrossedBy(Vec3 from, Vec3 to) {
        return Geometry.touchesBox(from, to, centre, widthM / 2, heightM / 2)
                && (outline.isEmpty() || Geometry.touchesPolygon(from, to, outline));
    }

    /** A property, by its name in any letter case. */
    public Optional<String> property(String key) {
        return Optional.ofNullable(properties.get(key))
                .or(() -> properties.entrySet().stream()
                        .filter(property -> property.getKey().equalsIgnoreCase(key))
                        .map(Map.Entry::getValue)
                        .findFirst());
    }

    /**
     * A property that holds a number.
     *
     * @throws IllegalArgumentException if it holds something else
     */
    public double number(String key, double otherwise) {
        try {
            return property(key).map(Double::parseDouble).orElse(otherwise);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("the property " + key + " of the place " + name + " is not a number", e);
        }
    }

    /** Tests a segment on the ground against shapes. The segment may have no length, and a shape includes its edge. */
    private static final class Geometry {
        private Geometry() {}

        /** The segment misses the box only if an axis of the box, or the segment's own normal, separates them. */
        static boolean touchesBox(Vec3 from, Vec3 to, Vec3 centre, double halfWidth, double halfHeight) {
            return Math.min(from.x(), to.x()) - centre.x() <= halfWidth
                    && centre.x() - Math.max(from.x(), to.x()) <= halfWidth
                    && Math.min(from.y(), to.y()) - centre.y() <= halfHeight
                    && centre.y() - Math.max(from.y(), to.y()) <= halfHeight
                    && !(Math.abs(side(from, to, centre))
                            > halfWidth * Math.abs(to.y() - from.y()) + halfHeight * Math.abs(to.x() - from.x()));
        }

        /** The segment meets an edge, or starts inside by the even-odd rule. */
        static boolean touchesPolygon(Vec3 from, Vec3 to, List<Vec3> corners) {
            boolean inside = false;
            Vec3 previous = corners.get(corners.size() - 1);
            for (int i = 0; i < corners.size(); i++) {
                Vec3 corner = corners.get(i);
                // Each edge is taken downwards, so that one that runs there and back is rounded the same both times.
                Vec3 top = previous.y() <= corner.y() ? previous : corner;
                Vec3 bottom = previous.y() <= corner.y() ? corner : previous;
                if (meet(from, to, top, bottom)) {
                    return true;
                }
                inside ^= top.y() <= from.y() && from.y() < bottom.y() && side(top, bottom, from) > 0;
                previous = corner;
            }
            return inside;
        }

        private static boolean meet(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
            return overlap(a.x(), b.x(), c.x(), d.x())
                    && overlap(a.y(), b.y(), c.y(), d.y())
                    && side(a, b, c) * side(a, b, d) <= 0
                    && side(c, d, a) * side(c, d, b) <= 0;
        }

        private static boolean overlap(double a, double b, double c, double d) {
            return Math.min(a, b) <= Math.max(c, d) && Math.min(c, d) <= Math.max(a, b);
        }

        /** Its sign tells on which side of the line through the first two points the third lies. */
        private static double side(Vec3 from, Vec3 to, Vec3 point) {
            return (to.x() - from.x()) * (point.y() - from.y()) - (to.y() - from.y()) * (point.x() - from.x());
        }
    }
}
