package dev.plesio.server.maps.level;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.protocol.level.Bounds3;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.maps.input.Printable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;

/** Walks the nodes of a glTF file's scene. */
final class GltfReader {
    /** Blender's empty cube, which a designer scales to cover an area. */
    private static final Bounds3 EMPTY_CUBE = Bounds3.around(Vec3.ZERO, Vec3.ZERO, 1);

    private final GltfFile file;
    private final Scene scene;
    private final BitSet visited = new BitSet();

    private GltfReader(GltfFile file, Scene scene) {
        this.file = file;
        this.scene = scene;
    }

    static LevelReader.Contents read(Path path, Scene scene) throws IOException {
        GltfFile file = new GltfFile(path);
        JsonNode root = file.root();
        JsonNode shown = root.has("scene")
                ? file.element("scenes", root.get("scene"))
                : root.path("scenes").path(0);
        GltfReader reader = new GltfReader(file, scene);
        for (JsonNode index : shown.path("nodes")) {
            reader.visit(index, Transform.TO_WORLD, Mark.NONE, 0);
        }
        return scene.finish(file.format());
    }

    private void visit(JsonNode index, Transform parent, Mark inherited, int depth) {
        JsonNode node = file.element("nodes", index);
        String name = node.path("name").asText();
        if (visited.get(index.intValue()) || depth == LevelLimits.MAX_DEPTH) {
            throw file.refuse("the node " + Printable.quote(name) + " has two parents, or lies over "
                    + LevelLimits.MAX_DEPTH + " nodes deep");
        }
        visited.set(index.intValue());
        Map<String, String> properties = propertiesOf(node);
        JsonNode body = node.path("extensions").path("OMI_physics_body");
        // A body that moves is no part of the ground.
        boolean moves = !body.path("motion").path("type").asText("static").equals("static");
        Mark mark = moves ? Mark.PASSABLE : scene.markOf(name, properties, inherited);
        Transform local = transformOf(node);
        Transform transform = parent.times(local);

        boolean isBox = local.isScaled() && node.path("children").isEmpty();
        Bounds3 box = isBox ? transform.apply(EMPTY_CUBE) : Bounds3.EMPTY.including(transform.origin());
        if (node.has("mesh")) {
            if (mark != Mark.PASSABLE && node.path("extensions").has("EXT_mesh_gpu_instancing")) {
                throw file.refuse("the node " + Printable.quote(name) + " uses GPU instancing; export it without");
            }
            box = addMesh(name, mark, new GltfMesh(file, file.element("meshes", node.get("mesh")), transform));
        }
        if (body.path("collider").has("shape")) {
            Shape shape = PhysicsShapes.read(file, body.path("collider").get("shape"), transform);
            box = addMesh(name, mark == Mark.PASSABLE ? mark : Mark.COLLIDES, shape);
        }
        if (body.path("trigger").has("shape")) {
            box = PhysicsShapes.read(file, body.path("trigger").get("shape"), transform)
                    .bounds();
        }
        // Godot exports an Area3D as a trigger that lists the nodes of its shapes, which are its children.
        Bounds3 area = Bounds3.EMPTY;
        for (JsonNode part : body.path("trigger").path("nodes")) {
            JsonNode child = file.element("nodes", part);
            JsonNode shape = child.at("/extensions/OMI_physics_body/trigger/shape");
            Bounds3 covered = PhysicsShapes.read(file, shape, transform.times(transformOf(child)))
                    .bounds();
            area = area.including(covered.low()).including(covered.high());
        }
        scene.addPlace(name, properties, area.isEmpty() ? box : area);
        for (JsonNode child : node.path("children")) {
            visit(child, transform, mark, depth + 1);
        }
    }

    private Bounds3 addMesh(String name, Mark mark, Shape shape) {
        scene.addMesh(name, mark, shape);
        return shape.bounds();
    }

    private Transform transformOf(JsonNode node) {
        return node.has("matrix")
                ? Transform.of(file.numbers(node, "matrix", new double[16]))
                : Transform.of(
                        file.numbers(node, "translation", 0, 0, 0),
                        file.numbers(node, "rotation", 0, 0, 0, 1),
                        file.numbers(node, "scale", 1, 1, 1));
    }

    /** A node's extras as text. A list or an object stays JSON. */
    private static Map<String, String> propertiesOf(JsonNode node) {
        Map<String, String> properties = new LinkedHashMap<>();
        for (Map.Entry<String, JsonNode> extra : node.path("extras").properties()) {
            JsonNode value = extra.getValue();
            properties.put(extra.getKey(), value.isValueNode() ? value.asText() : value.toString());
        }
        return properties;
    }
}
