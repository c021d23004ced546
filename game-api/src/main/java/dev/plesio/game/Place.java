package dev.plesio.game;

import dev.plesio.protocol.terrain.Vec3;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A named object on a map, such as a trigger area or a spawn point. Its centre, width and height are those of its
 * bounding box, so a point has zero width and height.
 *
 * @param type the object's class, or empty
 * @param properties the object's custom properties in Tiled, or its extras in glTF, as text
 * @param outline the corners of its shape in order, or empty if it fills its bounding box. A polyline's corners are
 *     listed forwards and then backwards.
 * @param verticalM in a 3D level, how far it reaches up and down together, round its centre. On tiles it is infinite.
 *     {@code heightM} is its size along y, over the ground.
 */
public record Place(
        String name,
        String type,
        Vec3 centre,
        double widthM,
        double heightM,
        Map<String, String> properties,
        List<Vec3> outline,
        double verticalM) {
    /** The class of the places in a 3D level that players can swim in. */
    public static final String WATER = "water";

    /** A position is that of the feet, which are on a room's floor. So what counts is a point this far above them. */
    private static final double ANKLE_M = 0.25;

    public Place {
        properties = Collections.unmodifiableMap(new LinkedHashMap<>(properties));
        outline = List.copyOf(outline);
    }

    /** Creates a place that includes every height. */
    public Place(
            String name,
            String type,
            Vec3 centre,
            double widthM,
            double heightM,
            Map<String, String> properties,
            List<Vec3> outline) {
        this(name, type, centre, widthM, heightM, properties, outline, Double.POSITIVE_INFINITY);
    }

    /** Creates a rectangular place. */
    public Place(String name, String type, Vec3 centre, double widthM, double heightM, Map<String, String> properties) {
        this(name, type, centre, widthM, heightM, properties, List.of());
    }

    /**
     * Creates a place from the corners of a polygon, in order.
     *
     * @throws IllegalArgumentException if there are no corners, or one is not finite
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

    /** Creates an unnamed rectangle, for example to {@linkplain Zone#block block} tiles that the map does not mark. */
    public static Place around(Vec3 centre, double widthM, double heightM) {
        return new Place("", "", centre, widthM, heightM, Map.of());
    }

    /** Whether the place has this name or class, in any letter case. */
    public boolean is(String nameOrClass) {
        return nameOrClass.equalsIgnoreCase(name.strip()) || nameOrClass.equalsIgnoreCase(type.strip());
    }

    /** Whether a position is inside the shape or on its edge. Height counts in a 3D level only. */
    public boolean contains(Vec3 position) {
        return isCrossedBy(position, position);
    }

    /** Whether a line segment touches the shape, however thin the shape is. Height counts in a 3D level only. */
    public boolean isCrossedBy(Vec3 from, Vec3 to) {
        if (verticalM == Double.POSITIVE_INFINITY) {
            return isCrossedFromAbove(from, to);
        }
        double below = centre.z() - verticalM / 2 - ANKLE_M - from.z();
        double above = below + verticalM;
        double rise = to.z() - from.z();
        if (rise == 0) {
            return below <= 0 && above >= 0 && isCrossedFromAbove(from, to);
        }
        double enters = Math.max(0, Math.min(below / rise, above / rise));
        double leaves = Math.min(1, Math.max(below / rise, above / rise));
        return enters <= leaves && isCrossedFromAbove(from.towards(to, enters), from.towards(to, leaves));
    }

    private boolean isCrossedFromAbove(Vec3 from, Vec3 to) {
        return Geometry.touchesBox(from, to, centre, widthM / 2, heightM / 2)
                && (outline.isEmpty() || Geometry.touchesPolygon(from, to, outline));
    }

    /** Looks up a property by name, in any letter case. */
    public Optional<String> property(String key) {
        return Optional.ofNullable(properties.get(key))
                .or(() -> properties.entrySet().stream()
                        .filter(property -> property.getKey().equalsIgnoreCase(key))
                        .map(Map.Entry::getValue)
                        .findFirst());
    }

    /**
     * Looks up a numeric property, or returns {@code otherwise} if it is absent.
     *
     * @throws IllegalArgumentException if the property is not a number
     */
    public double number(String key, double otherwise) {
        try {
            return property(key).map(Double::parseDouble).orElse(otherwise);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("the property " + key + " of the place " + name + " is not a number", e);
        }
    }

    /** 2D intersection tests for a segment, which may have zero length. Shapes include their edges. */
    private static final class Geometry {
        private Geometry() {}

        /** A separating axis test, on the box's two axes and the segment's normal. */
        static boolean touchesBox(Vec3 from, Vec3 to, Vec3 centre, double halfWidth, double halfHeight) {
            return Math.min(from.x(), to.x()) - centre.x() <= halfWidth
                    && centre.x() - Math.max(from.x(), to.x()) <= halfWidth
                    && Math.min(from.y(), to.y()) - centre.y() <= halfHeight
                    && centre.y() - Math.max(from.y(), to.y()) <= halfHeight
                    && !(Math.abs(side(from, to, centre))
                            > halfWidth * Math.abs(to.y() - from.y()) + halfHeight * Math.abs(to.x() - from.x()));
        }

        /** True if the segment intersects an edge, or starts inside the polygon by the even-odd rule. */
        static boolean touchesPolygon(Vec3 from, Vec3 to, List<Vec3> corners) {
            boolean inside = false;
            Vec3 previous = corners.get(corners.size() - 1);
            for (int i = 0; i < corners.size(); i++) {
                Vec3 corner = corners.get(i);
                // Ordering the ends makes both directions of a polyline round the same way.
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

        /** The 2D cross product. Its sign tells on which side of the line the point lies. */
        private static double side(Vec3 from, Vec3 to, Vec3 point) {
            return (to.x() - from.x()) * (point.y() - from.y()) - (to.y() - from.y()) * (point.x() - from.x());
        }
    }
}
