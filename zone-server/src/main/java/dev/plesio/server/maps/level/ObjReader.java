package dev.plesio.server.maps.level;

import dev.plesio.protocol.level.Bounds3;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.text.TextDecoder;
import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.input.Printable;
import it.unimi.dsi.fastutil.floats.FloatArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.function.Consumer;

/** Reads Wavefront OBJ. Each object and each group is a node. */
final class ObjReader {
    /** The format's statements that hold nothing to collide with. Any other word is a damaged line, or another format. */
    private static final Set<String> SKIPPED = Set.of(
            "vt",
            "vn",
            "vp",
            "s",
            "l",
            "p",
            "mg",
            "mtllib",
            "usemtl",
            "maplib",
            "usemap",
            "lod",
            "bevel",
            "c_interp",
            "d_interp",
            "shadow_obj",
            "trace_obj",
            "cstype",
            "deg",
            "curv",
            "parm",
            "end");

    private record Name(String object, String group) {}

    private final Path file;
    private final FloatArrayList vertices = new FloatArrayList();
    private final Map<Name, Group> groups = new LinkedHashMap<>();
    private Name name = new Name("", "");
    private int line;

    /** The faces of one object or group, cut into triangles, or its vertices if it has no faces. */
    private final class Group implements Shape {
        final IntArrayList indices = new IntArrayList(0);
        Bounds3 faces = Bounds3.EMPTY;
        Bounds3 points = Bounds3.EMPTY;

        @Override
        public Bounds3 bounds() {
            return faces.isEmpty() ? points : faces;
        }

        @Override
        public void corners(Consumer<Vec3> sink) {
            indices.forEach(index -> sink.accept(vertex(index)));
        }
    }

    private ObjReader(Path file) {
        this.file = file;
    }

    static LevelReader.Contents read(Path file, Scene scene) throws IOException {
        new LevelLimits().admit(file);
        ObjReader reader = new ObjReader(file);
        try (BufferedReader text = new BufferedReader(TextDecoder.reader(Files.newInputStream(file)))) {
            reader.readLines(text);
        }
        reader.addTo(scene);
        return scene.finish("OBJ");
    }

    private void readLines(BufferedReader text) throws IOException {
        StringBuilder statement = new StringBuilder();
        for (String next = text.readLine(); next != null; next = text.readLine()) {
            line++;
            int comment = next.indexOf('#');
            String part = (comment < 0 ? next : next.substring(0, comment)).strip();
            if (part.endsWith("\\")) {
                statement.append(part, 0, part.length() - 1).append(' ');
            } else {
                readStatement(statement.append(part).toString());
                statement.setLength(0);
            }
        }
        readStatement(statement.toString());
    }

    private void readStatement(String statement) {
        StringTokenizer words = new StringTokenizer(statement, " \t\u00a0\ufeff");
        String keyword = words.hasMoreTokens() ? words.nextToken() : "s";
        switch (keyword) {
            case "v" -> readVertex(words);
            case "f" -> readFace(words);
            case "o" -> name = new Name(nameIn(words), "");
            case "g" -> name = new Name(name.object, nameIn(words));
            default -> {
                if (!SKIPPED.contains(keyword)) {
                    throw refuse(Printable.quote(keyword) + " is not a statement of an OBJ file with polygons");
                }
            }
        }
    }

    private String nameIn(StringTokenizer words) {
        String text = words.hasMoreTokens() ? words.nextToken("").strip() : "";
        if (TextDecoder.isDamaged(text)) {
            throw refuse("this name is not valid UTF-8; save the file as UTF-8");
        }
        return text;
    }

    private void readVertex(StringTokenizer words) {
        for (int axis = 0; axis < 3; axis++) {
            String word = words.hasMoreTokens() ? words.nextToken() : "";
            try {
                vertices.add(Float.parseFloat(word));
            } catch (NumberFormatException problem) {
                throw refuse("a vertex needs three numbers with decimal points, and not " + Printable.quote(word));
            }
        }
        Group group = group();
        group.points = group.points.including(vertex(vertices.size() / 3 - 1));
    }

    private void readFace(StringTokenizer words) {
        IntArrayList indices = new IntArrayList();
        List<Vec3> corners = new ArrayList<>();
        Group group = group();
        while (words.hasMoreTokens() && corners.size() <= Polygons.MAX_CORNERS) {
            indices.add(indexOf(words.nextToken()));
            corners.add(vertex(indices.getInt(indices.size() - 1)));
            group.faces = group.faces.including(corners.get(corners.size() - 1));
        }
        if (corners.size() < 3 || corners.size() > Polygons.MAX_CORNERS) {
            throw refuse("a face needs 3 to " + Polygons.MAX_CORNERS + " corners; export it with triangulated faces");
        }
        Polygons.triangulate(corners, corner -> group.indices.add(indices.getInt(corner)));
    }

    /** A corner is "vertex/texture/normal". Vertices count from 1, or back from the latest if negative. */
    private int indexOf(String corner) {
        int count = vertices.size() / 3;
        int slash = corner.indexOf('/');
        try {
            int number = Integer.parseInt(corner, 0, slash < 0 ? corner.length() : slash, 10);
            if (number != 0 && number >= -count && number <= count) {
                return number > 0 ? number - 1 : count + number;
            }
        } catch (NumberFormatException problem) {
            throw refuse("a face's corner is a vertex's number, and not " + Printable.quote(corner));
        }
        throw refuse("a face names the vertex " + Printable.quote(corner) + ", and there are " + count + " so far");
    }

    private Group group() {
        if (groups.size() > LevelLimits.MAX_NODES) {
            throw refuse("it has over " + LevelLimits.MAX_NODES + " objects and groups; join some");
        }
        return groups.computeIfAbsent(name, unused -> new Group());
    }

    private void addTo(Scene scene) {
        Map<String, Bounds3> boxes = new LinkedHashMap<>();
        groups.forEach((key, group) -> {
            if (!group.indices.isEmpty()) {
                Mark mark = scene.markOf(key.group, Map.of(), scene.markOf(key.object, Map.of(), Mark.NONE));
                scene.addMesh(key.group.isEmpty() ? key.object : key.group, mark, group);
            }
            for (String node : List.of(key.object, key.group)) {
                boxes.merge(
                        node,
                        group.bounds(),
                        (one, other) -> one.including(other.low()).including(other.high()));
            }
        });
        boxes.forEach((node, box) -> scene.addPlace(node, Map.of(), box));
    }

    private Vec3 vertex(int index) {
        return new Vec3(
                vertices.getFloat(3 * index), vertices.getFloat(3 * index + 2), vertices.getFloat(3 * index + 1));
    }

    private MapException refuse(String problem) {
        return new MapException(file + ", line " + line, problem);
    }
}
