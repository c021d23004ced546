package dev.plesio.server.maps.level;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.protocol.level.Bounds3;
import dev.plesio.protocol.terrain.Vec3;
import java.util.function.Consumer;

/** One use of a glTF mesh. Its points and lines are left out. */
record GltfMesh(GltfFile file, JsonNode mesh, Transform transform) implements Shape {
    private static final int TRIANGLES = 4;
    private static final int STRIP = 5;
    private static final int FAN = 6;

    /** From the bounds that the file states, so that a mesh which is only drawn need not be decoded. */
    @Override
    public Bounds3 bounds() {
        Bounds3 box = Bounds3.EMPTY;
        for (JsonNode primitive : mesh.path("primitives")) {
            if (primitive.path("attributes").has("POSITION")) {
                JsonNode positions =
                        file.element("accessors", primitive.path("attributes").get("POSITION"));
                box = box.including(bound(positions, "min")).including(bound(positions, "max"));
            }
        }
        return transform.apply(box.isEmpty() ? box.including(Vec3.ZERO) : box);
    }

    @Override
    public void corners(Consumer<Vec3> sink) {
        for (JsonNode primitive : mesh.path("primitives")) {
            int mode = primitive.path("mode").asInt(TRIANGLES);
            if (mode >= TRIANGLES && mode <= FAN && primitive.path("attributes").has("POSITION")) {
                corners(primitive, mode, sink);
            }
        }
    }

    private void corners(JsonNode primitive, int mode, Consumer<Vec3> sink) {
        GltfAccessor positions =
                new GltfAccessor(file, primitive.path("attributes").get("POSITION"), 3);
        GltfAccessor indices = primitive.has("indices") ? new GltfAccessor(file, primitive.get("indices"), 1) : null;
        int count = indices == null ? positions.count() : indices.count();
        for (int last = 2; last < count; last += mode == STRIP || mode == FAN ? 1 : 3) {
            for (int corner : new int[] {mode == FAN ? 0 : last - 2, last - 1, last}) {
                double index = indices == null ? corner : indices.get(corner, 0);
                if (!(index >= 0 && index < positions.count())) {
                    throw file.refuse(
                            "a mesh names the vertex " + (long) index + ", and has only " + positions.count());
                }
                int vertex = (int) index;
                sink.accept(transform.apply(
                        new Vec3(positions.get(vertex, 0), positions.get(vertex, 1), positions.get(vertex, 2))));
            }
        }
    }

    private Vec3 bound(JsonNode accessor, String key) {
        double[] corner = file.numbers(accessor, key, 0, 0, 0);
        return new Vec3(corner[0], corner[1], corner[2]).times(GltfAccessor.scaleOf(accessor));
    }
}
