package dev.plesio.server.maps.level;

import dev.plesio.game.Place;
import dev.plesio.protocol.level.Bounds3;
import dev.plesio.protocol.level.TriangleMesh;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.input.Printable;
import it.unimi.dsi.fastutil.floats.FloatArrayList;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Collects the nodes of a file, whatever its format, and decides which of their meshes collide. */
final class Scene {
    private static final int MAX_NAME_CHARS = 1_000;

    private record Mesh(String name, Mark mark, Shape shape) {}

    private final Path file;
    private final List<String> layers;
    private final List<String> warnings;
    private final List<Mesh> meshes = new ArrayList<>();
    private final List<Place> places = new ArrayList<>();

    Scene(Path file, List<String> layers, List<String> warnings) {
        this.file = file;
        this.layers = layers;
        this.warnings = warnings;
    }

    MapException refuse(String problem) {
        return new MapException(file.toString(), problem);
    }

    Mark markOf(String name, Map<String, String> properties, Mark parent) {
        if (name.length() > MAX_NAME_CHARS) {
            throw refuse("the name " + Printable.quote(name) + " has over " + MAX_NAME_CHARS + " characters");
        }
        Mark mark = Mark.of(name, properties, layers, parent);
        return mark == Mark.NONE && classOf(name, properties).equalsIgnoreCase(Place.WATER) ? Mark.PASSABLE : mark;
    }

    void addMesh(String name, Mark mark, Shape shape) {
        meshes.add(new Mesh(name, mark, shape));
        checkCount(meshes);
    }

    /** Does nothing for a node that has neither a name nor properties. */
    void addPlace(String name, Map<String, String> properties, Bounds3 box) {
        if (name.isBlank() && properties.isEmpty()) {
            return;
        }
        if (!box.low().isFinite() || !box.high().isFinite()) {
            throw refuse("the node " + Printable.quote(name) + " has no finite position");
        }
        String type = classOf(name, properties);
        Vec3 size = box.size();
        Vec3 centre = box.low().towards(box.high(), 0.5);
        places.add(new Place(
                name, type.equals(name) ? "" : type, centre, size.x(), size.y(), properties, List.of(), size.z()));
        checkCount(places);
    }

    /** If any mesh is marked for collision, only those count. Otherwise all do that are not marked as passable. */
    LevelReader.Contents finish(String format) {
        Mark wanted = meshes.stream().anyMatch(mesh -> mesh.mark == Mark.COLLIDES) ? Mark.COLLIDES : Mark.NONE;
        List<Mesh> chosen = meshes.stream().filter(mesh -> mesh.mark == wanted).toList();
        FloatArrayList corners = new FloatArrayList();
        chosen.forEach(mesh -> mesh.shape.corners(corner -> add(corner, mesh, corners)));
        if (corners.isEmpty()) {
            throw refuse(meshes.isEmpty() ? "it has no triangles" : "none of its meshes has a triangle that collides");
        }
        TriangleMesh triangles = new TriangleMesh(corners.toFloatArray());
        if (wanted == Mark.COLLIDES) {
            checkCover(triangles.bounds(), chosen.get(0).name);
        }
        for (String layer : layers) {
            if (places.stream().noneMatch(place -> place.is(layer))) {
                warnings.add("world.collision-layers names " + Printable.quote(layer) + ", but no node has that name");
            }
        }
        String collision = chosen.size() + " of " + meshes.size() + " meshes"
                + (wanted == Mark.COLLIDES ? ", which are marked" : ", as none is marked");
        return new LevelReader.Contents(triangles, List.copyOf(places), format, collision);
    }

    private void add(Vec3 corner, Mesh mesh, FloatArrayList corners) {
        if (!(Math.max(Math.abs(corner.x()), Math.max(Math.abs(corner.y()), Math.abs(corner.z())))
                <= LevelLimits.MAX_REACH_M)) {
            throw refuse("the mesh " + Printable.quote(mesh.name) + " has a corner that is not a number, or is over "
                    + LevelLimits.MAX_REACH_M + " m from the origin; export the level in metres");
        }
        if (corners.size() == TriangleMesh.FLOATS * LevelLimits.MAX_TRIANGLES) {
            throw refuse("over " + LevelLimits.MAX_TRIANGLES
                    + " triangles collide; mark simpler meshes for collision, and only those will count");
        }
        corners.add((float) corner.x());
        corners.add((float) corner.y());
        corners.add((float) corner.z());
    }

    /** One name that happens to look like a mark would silently take the floor away. */
    private void checkCover(Bounds3 marked, String example) {
        double areaM2 = marked.size().x() * marked.size().y();
        meshes.stream()
                .filter(mesh -> mesh.mark == Mark.NONE)
                .filter(mesh -> mesh.shape.bounds().size().x()
                                * mesh.shape.bounds().size().y()
                        > 2 * areaM2)
                .findFirst()
                .ifPresent(mesh -> warnings.add("only marked meshes collide, such as " + Printable.quote(example)
                        + ", so the much larger " + Printable.quote(mesh.name) + " does not"));
    }

    private void checkCount(List<?> nodes) {
        if (nodes.size() > LevelLimits.MAX_NODES) {
            throw refuse("it has over " + LevelLimits.MAX_NODES + " nodes; join some meshes");
        }
    }

    /** The property "class" or "type", or else the name's stem, so that {@code Door.001} is a {@code Door}. */
    private static String classOf(String name, Map<String, String> properties) {
        return properties.getOrDefault("class", properties.getOrDefault("type", Mark.stem(name)));
    }
}
