package dev.plesio.server.maps.level;

import dev.plesio.game.Place;
import dev.plesio.protocol.level.Bounds3;
import dev.plesio.protocol.level.LevelShape;
import dev.plesio.protocol.level.Triangles;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.MapOptions;
import dev.plesio.server.maps.input.Printable;
import dev.plesio.server.maps.navigation.NavigationBuilder;
import dev.plesio.server.maps.navigation.NavigationMesh;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Reads a 3D level, and gives it a navigation mesh. The format is recognised from the file's extension. */
public final class LevelReader {
    private static final Set<String> READ = Set.of("gltf", "glb", "obj", "png", "r16", "raw");

    /** Formats that users will try, and that should be refused as levels and not as broken tile maps. */
    private static final Set<String> OTHER =
            Set.of("fbx", "blend", "dae", "stl", "usd", "usdz", "tscn", "unity", "umap", "exr", "tif", "tiff");

    private static final int MAX_LISTED = 10;

    /** What a file holds. */
    record Contents(Triangles triangles, List<Place> places, String format, String collision) {}

    private LevelReader() {}

    public static boolean isLevel(Path file) {
        return READ.contains(extensionOf(file)) || OTHER.contains(extensionOf(file));
    }

    public static LevelMap read(Path file, MapOptions options) {
        List<String> warnings = new ArrayList<>();
        Contents contents = contentsOf(file, options, warnings);
        Triangles triangles = contents.triangles;
        checkExtent(file, triangles.bounds());
        LevelOptions level = options.level();
        long checksum = triangles.checksum();
        NavigationMesh navigation;
        try {
            navigation = NavigationBuilder.build(triangles, checksum, level.physics(), level.cache(), warnings::add);
        } catch (IllegalArgumentException problem) {
            throw new MapException(file.toString(), String.valueOf(problem.getMessage()), problem);
        }
        Terrain terrain = new LevelShape(triangles, navigation, level.physics(), checksum).toTerrain(level.headroomM());
        checkSpawnPoints(contents.places, options, terrain, warnings);
        return new LevelMap(
                terrain,
                navigation,
                contents.places,
                options.spawnPlaces(),
                List.copyOf(warnings),
                contents.format,
                contents.collision);
    }

    private static Contents contentsOf(Path file, MapOptions options, List<String> warnings) {
        Scene scene = new Scene(file, options.collisionLayers(), warnings);
        try {
            return switch (extensionOf(file)) {
                case "obj" -> ObjReader.read(file, scene);
                case "gltf", "glb" -> GltfReader.read(file, scene);
                case "png" -> HeightMapReader.readPng(file, options);
                case "r16", "raw" -> HeightMapReader.readRaw(file, options, warnings);
                default ->
                    throw new MapException(
                            file.toString(),
                            "Plesio does not read this format; export a level as glTF or OBJ, and a height map as a"
                                    + " 16-bit PNG or RAW");
            };
        } catch (IOException problem) {
            throw new MapException(file.toString(), problem);
        }
    }

    private static void checkExtent(Path file, Bounds3 bounds) {
        Vec3 size = bounds.size();
        if (Math.max(size.x(), size.y()) > LevelLimits.MAX_SIDE_M || size.z() > LevelLimits.MAX_HEIGHT_M) {
            throw new MapException(
                    file.toString(),
                    String.format(
                            Locale.ROOT,
                            "the level is %.0f x %.0f m and %.0f m high, and the limits are %d m and %d m; export it in"
                                    + " metres with Y up, and without its sky",
                            size.x(),
                            size.y(),
                            size.z(),
                            LevelLimits.MAX_SIDE_M,
                            LevelLimits.MAX_HEIGHT_M));
        }
    }

    private static void checkSpawnPoints(
            List<Place> places, MapOptions options, Terrain terrain, List<String> warnings) {
        for (String wanted : options.spawnPlaces().missingFrom(places)) {
            warnings.add("world.spawn-places names " + Printable.quote(wanted)
                    + ", but no node of the level has that name or class; \"plesio map\" lists the places");
        }
        places.stream()
                .filter(place -> options.spawnPlaces().includes(place)
                        && !options.spawnPlaces().isPointOn(terrain, place))
                .limit(MAX_LISTED)
                .forEach(place -> warnings.add("the spawn point " + Printable.quote(place.name())
                        + " has no floor under it with room for a body, and is not used"));
    }

    private static String extensionOf(Path file) {
        String name = file.toString();
        int dot = name.lastIndexOf('.');
        return dot < 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
    }
}
