package dev.plesio.server.maps.level;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.protocol.level.Bounds3;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.maps.input.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The collision shapes that Godot exports in the glTF extension {@code OMI_physics_shape}, as triangles. */
final class PhysicsShapes {
    private static final int ROUND_SIDES = 24;
    private static final int CAP_RINGS = 6;

    /** A circle round the Y axis. */
    private record Ring(double radius, double y) {}

    /** The surface between rings, each drawn with this many sides. */
    private record Lathe(List<Ring> rings, int sides, Transform transform) implements Shape {
        @Override
        public Bounds3 bounds() {
            Bounds3[] box = {Bounds3.EMPTY};
            corners(corner -> box[0] = box[0].including(corner));
            return box[0];
        }

        @Override
        public void corners(Consumer<Vec3> sink) {
            for (int ring = 1; ring < rings.size(); ring++) {
                Ring below = rings.get(ring - 1);
                Ring above = rings.get(ring);
                for (int side = 0; side < sides; side++) {
                    if (below.radius > 0) {
                        List.of(at(below, side), at(below, side + 1), at(above, side))
                                .forEach(sink);
                    }
                    if (above.radius > 0) {
                        List.of(at(below, side + 1), at(above, side + 1), at(above, side))
                                .forEach(sink);
                    }
                }
            }
        }

        private Vec3 at(Ring ring, int side) {
            double angle = 2 * Math.PI * (side % sides + 0.5) / sides;
            // StrictMath, so that every node makes the same triangles and so the same checksum.
            return transform.apply(
                    new Vec3(ring.radius * StrictMath.cos(angle), ring.y, ring.radius * StrictMath.sin(angle)));
        }
    }

    private PhysicsShapes() {}

    static Shape read(GltfFile file, JsonNode index, Transform transform) {
        JsonNode shape = file.element(file.root().path("extensions").path("OMI_physics_shape"), "shapes", index);
        String type = shape.path("type").asText();
        JsonNode sizes = shape.path(type);
        double radius = sizes.path("radius").asDouble(0.5);
        double bottom = sizes.path("radiusBottom").asDouble(radius);
        double top = sizes.path("radiusTop").asDouble(radius);
        double half = sizes.path("height").asDouble(2) / 2;
        return switch (type) {
            case "trimesh", "convex" -> new GltfMesh(file, file.element("meshes", sizes.path("mesh")), transform);
            case "box" -> box(file.numbers(sizes, "size", 1, 1, 1), transform);
            case "cylinder" -> new Lathe(closed(bottom, top, half), ROUND_SIDES, transform);
            case "sphere" -> new Lathe(capsule(radius, radius, 0), ROUND_SIDES, transform);
            // The extension's first draft, which has one radius, counts the caps in the height.
            case "capsule" ->
                new Lathe(capsule(bottom, top, sizes.has("radius") ? half - radius : half), ROUND_SIDES, transform);
            default -> throw file.refuse("it has a collision shape of the unknown type " + Printable.quote(type));
        };
    }

    private static Shape box(double[] size, Transform transform) {
        Transform scaled = transform.times(Transform.of(new double[3], new double[] {0, 0, 0, 1}, size));
        return new Lathe(closed(Math.sqrt(0.5), Math.sqrt(0.5), 0.5), 4, scaled);
    }

    private static List<Ring> closed(double bottom, double top, double half) {
        return List.of(new Ring(0, -half), new Ring(bottom, -half), new Ring(top, half), new Ring(0, half));
    }

    private static List<Ring> capsule(double bottom, double top, double half) {
        List<Ring> rings = new ArrayList<>();
        for (int ring = 0; ring <= CAP_RINGS; ring++) {
            double angle = Math.PI / 2 * ring / CAP_RINGS;
            rings.add(ring, new Ring(bottom * StrictMath.sin(angle), -half - bottom * StrictMath.cos(angle)));
            rings.add(ring + 1, new Ring(top * StrictMath.sin(angle), half + top * StrictMath.cos(angle)));
        }
        return rings;
    }
}
