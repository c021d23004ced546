package dev.plesio.server.maps.level;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Physics;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.MapOptions;
import dev.plesio.server.maps.MapReader;
import dev.plesio.server.maps.tiled.SpawnPlaces;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LevelFilesTest {
    /** A square of 20 m round the origin, at height zero. */
    private static final String FLOOR = "v -10 0 -10\nv 10 0 -10\nv 10 0 10\nv -10 0 10\nf -4 -3 -2 -1\n";

    /** The same as glTF: four corners, and then six indices. */
    private static final byte[] BUFFER = buffer();

    private static final String EMBEDDED = "\"uri\": \"data:application/octet-stream;base64,"
            + Base64.getEncoder().encodeToString(BUFFER) + "\",";

    @TempDir
    Path folder;

    @Test
    void theFilesAxesBecomeTheWorldsWithHeightLast() throws IOException {
        LevelMap map = read(
                "a.obj", "v 0 3 -20\nv 10 3 -20\nv 10 3 -10\nv 0 3 -10\nf 1/1/1 2//1 3/3 4\no Start.001\nv 4 5 -12\n");

        assertThat(floorAt(map, 5, -15)).isCloseTo(3, within(1e-6));
        assertThat(map.spawnPlaces().pointsOn(map.terrain(), map.places()))
                .singleElement()
                .satisfies(point ->
                        assertThat(point.distanceTo(new Vec3(4, -12, 3))).isLessThan(1e-6));
    }

    @Test
    void aConcaveFaceKeepsItsNotch() throws IOException {
        LevelMap map = read(
                "a.obj",
                "v 0 0 0\nv 30 0 0\nv 30 0 20\nv 20 0 20\nv 20 0 10\nv 10 0 10\nv 10 0 20\nv 0 0 20\nf 1 2 3 4 5 6 7 8\n");

        assertThat(floorAt(map, 15, 12)).isInfinite();
        assertThat(List.of(floorAt(map, 5, 15), floorAt(map, 25, 15), floorAt(map, 15, 5)))
                .allMatch(Double::isFinite);
    }

    @Test
    void objReadsAsWindowsSavesIt() throws IOException {
        Files.writeString(
                folder.resolve("A.OBJ"),
                "# é\r\n" + FLOOR.replace("\n", " \r\n").replace("f -4", "f\t\\\r\n-4"),
                UTF_16);

        assertThat(floorAt(read("A.OBJ"), 0, 0)).isCloseTo(0, within(1e-6));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"Floor-col", "Floor-colonly.001", "floor_convcol", "UCX_Floor", "FloorCollider", "Collision"})
    void ifAnyMeshIsMarkedOnlyTheMarkedOnesCollide(String name) throws IOException {
        LevelMap map = read("a.obj", "o " + name + "\n" + FLOOR + "o Column\n" + FLOOR.replace(" 0 ", " 5 "));

        assertThat(floorAt(map, 0, 0)).isCloseTo(0, within(1e-6));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Roof-nocol", "Room-place", "Water.002", "NoCollision"})
    void aPassableMeshIsOnlyAPlace(String name) throws IOException {
        LevelMap map = read("a.obj", FLOOR + "o " + name + "\n" + FLOOR.replace(" 0 ", " 5 "));

        assertThat(floorAt(map, 0, 0)).isCloseTo(0, within(1e-6));
        assertThat(map.places()).extracting(Place::name).containsExactly(name);
    }

    @Test
    void aSmallMarkedMeshThatTakesTheFloorAwayIsWarnedOf() throws IOException {
        LevelMap map = read("a.obj", "o Ground\n" + FLOOR + "o stone_col\n" + FLOOR.replace("10", "3"));

        assertThat(map.warnings()).singleElement().asString().contains("stone_col", "Ground");
    }

    @Test
    void gltfNodesAreTransformedThroughTheirParentsAndBecomePlaces() throws IOException {
        LevelMap map = read("a.gltf", gltf(EMBEDDED, """
                {"translation": [100, 2, 0], "rotation": [0, 0.70710678, 0, 0.70710678], "children": [1, 2]},
                {"mesh": 0, "matrix": [2,0,0,0, 0,1,0,0, 0,0,1,0, 0,1,0,1]},
                {"name": "Gate.001", "translation": [5, 2, 0], "scale": [1, 2, 3], "extras": {"class": "portal", "to": 7}}"""));

        assertThat(floorAt(map, 109, 19)).isCloseTo(3, within(1e-5));
        assertThat(floorAt(map, 111, 0)).isInfinite();
        Place gate = map.places().get(0);
        assertThat(gate.is("portal")).isTrue();
        assertThat(gate.properties()).isEqualTo(Map.of("class", "portal", "to", "7"));
        assertThat(gate.centre().distanceTo(new Vec3(100, -5, 4))).isLessThan(1e-5);
        assertThat(new Vec3(gate.widthM(), gate.heightM(), gate.verticalM()).distanceTo(new Vec3(6, 2, 4)))
                .isLessThan(1e-5);
    }

    @Test
    void buffersMayBeInABinaryFileOrBesideIt() throws IOException {
        Files.write(folder.resolve("my floor+.bin"), BUFFER);
        Files.write(folder.resolve("a.glb"), glb());

        assertThat(floorAt(read("a.glb"), 9, 9)).isCloseTo(0, within(1e-6));
        assertThat(floorAt(read("a.gltf", gltf("\"uri\": \"my%20floor+.bin\",", "{\"mesh\": 0}")), 9, 9))
                .isCloseTo(0, within(1e-6));
    }

    @Test
    void godotsCollisionShapesCountInPlaceOfWhatIsDrawn() throws IOException {
        String collider =
                "{\"translation\": [%d, 0, 0], \"extensions\": {\"OMI_physics_body\": {\"collider\": {\"shape\": %d}}}}";
        String nodes =
                "{\"mesh\": 0, \"children\": [1, 2]}," + collider.formatted(30, 0) + "," + collider.formatted(50, 1);
        LevelMap map = read("a.gltf", gltf(EMBEDDED, nodes).replaceFirst("\\{", """
                {"extensions": {"OMI_physics_shape": {"shapes": [
                  {"type": "box", "box": {"size": [10, 4, 20]}}, {"type": "sphere", "sphere": {"radius": 3}}]}},"""));

        assertThat(floorAt(map, 0, 0)).isInfinite();
        assertThat(floorAt(map, 34.9, 9.9)).isCloseTo(2, within(1e-5));
        assertThat(floorAt(map, 35.1, 0)).isInfinite();
        assertThat(floorAt(map, 50, 0)).isCloseTo(3, within(1e-5));
    }

    @Test
    void aHeightMapIsAPngOrRawSamples() throws IOException {
        BufferedImage image = new BufferedImage(33, 33, BufferedImage.TYPE_USHORT_GRAY);
        ByteBuffer raw = ByteBuffer.allocate(2 * 33 * 33).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < 33 * 33; i++) {
            image.getRaster().setSample(i % 33, i / 33, 0, 40_000 + 100 * (i % 33) + 10 * (i / 33));
            raw.putShort((short) (40_000 + 100 * (i % 33) + 10 * (i / 33)));
        }
        ImageIO.write(image, "png", folder.resolve("a.png").toFile());
        Files.write(folder.resolve("a.r16"), raw.array());

        for (String name : List.of("a.png", "a.r16")) {
            assertThat(floorAt(read(name), 20, 5.5)).isCloseTo(42_055 * 100 / 65_535.0, within(1e-4));
            assertThat(read(name)
                            .geometry()
                            .findPath(new Vec3(3, 3, 61.5), new Vec3(29, 29, 65.9), 100)
                            .points())
                    .hasSizeGreaterThan(1);
        }
        ImageIO.write(
                new BufferedImage(9, 9, BufferedImage.TYPE_BYTE_GRAY),
                "png",
                folder.resolve("a.png").toFile());
        assertThatThrownBy(() -> read("a.png")).hasMessageContaining("16 bits");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.obj  | ''                                          | no triangles
            a.obj  | v 0 0 0;v 1,5 0 0                           | line 2: a vertex needs three numbers
            a.obj  | v 0 0 0;f 1 2 3                             | line 2: a face names the vertex "2"
            a.obj  | v 0 0 0;f 1 1                               | a face needs 3
            a.obj  | <html>                                      | not a statement
            a.obj  | v 0 0 0;v NaN 0 0;v 1 0 1;f 1 2 3           | not a number
            a.obj  | v 0 0 0;v 9000 0 0;v 1 0 1;f 1 2 3          | export it in metres
            a.obj  | v 0 0 0;v 9 0 0;v 0 9 0;f 1 2 3             | no floor on which a body fits
            a.gltf | {"asset":                                   | not a glTF file
            a.gltf | {"asset": {"version": "1.0"}}               | not a glTF 2 file
            a.glb  | glTF22229999zzzzJSON                        | cut short
            a.png  | not a picture                               | not a PNG
            a.raw  | odd                                         | square of 16-bit samples
            a.fbx  | Kaydara                                     | export a level as glTF
            """)
    void aBrokenFileIsRefusedWithItsCause(String name, String text, String cause) {
        assertThatThrownBy(() -> read(name, text.replace(';', '\n')))
                .isInstanceOf(MapException.class)
                .hasMessageContaining(name)
                .hasMessageContaining(cause);
    }

    @Test
    void aGltfFileThatContradictsItselfIsRefused() {
        String good = gltf(EMBEDDED, "{\"mesh\": 0}");
        Map.of(
                        gltf(EMBEDDED, "{\"children\": [0]}"), "two parents",
                        gltf(EMBEDDED, "{\"mesh\": 4}"), "which it does not have",
                        gltf(EMBEDDED, "{\"mesh\": 0, \"scale\": [1]}"), "not 3 numbers",
                        gltf("\"uri\": \"gone.bin\",", "{\"mesh\": 0}"), "gone.bin: no such file",
                        gltf("\"uri\": \"/floor.bin\",", "{\"mesh\": 0}"), "beside the level",
                        good.replace("\"count\": 4", "\"count\": 2000000000"), "beyond its buffer view",
                        good.replace("\"count\": 4", "\"count\": 3"), "names the vertex 3",
                        good.replace("\"bufferView\": 0,", ""), "Draco")
                .forEach((text, cause) -> assertThatThrownBy(() -> read("a.gltf", text))
                        .isInstanceOf(MapException.class)
                        .hasMessageContaining(cause));
    }

    @Test
    void aDamagedBinaryFileIsReadOrRefusedButBreaksNothing() throws IOException {
        SplittableRandom random = new SplittableRandom(1);
        int refused = 0;
        for (int i = 0; i < 150; i++) {
            byte[] bytes = glb();
            bytes[random.nextInt(bytes.length)] = (byte) "-0123456789\"[ \u00ff".charAt(random.nextInt(15));
            Files.write(folder.resolve("a.glb"), bytes);
            try {
                read("a.glb");
            } catch (MapException expected) {
                refused++;
            }
        }
        assertThat(refused).isBetween(50, 149);
    }

    @Test
    void anOversizedFileIsRefusedUnread() throws IOException {
        try (RandomAccessFile file =
                new RandomAccessFile(folder.resolve("a.glb").toFile(), "rw")) {
            file.setLength(LevelLimits.MAX_BYTES + 1);
        }
        assertThatThrownBy(() -> read("a.glb")).hasMessageContaining("256 MB");
    }

    @Test
    void theNavigationMeshIsKeptUntilTheLevelOrTheBodyChangesOrItsFileIsDamaged() throws IOException {
        Path level = Files.writeString(folder.resolve("a.obj"), FLOOR.replace("10", "40"));
        Path cache = folder.resolve("cache");
        LevelMap built = read(level, Physics.USUAL, cache);
        LevelMap kept = read(level, Physics.USUAL, cache);

        assertThat(List.of(built.navigation().wasCached(), kept.navigation().wasCached()))
                .containsExactly(false, true);
        assertThat(kept.geometry().findPath(Vec3.of(-35, -35), Vec3.of(35, 30), 100))
                .isEqualTo(built.geometry().findPath(Vec3.of(-35, -35), Vec3.of(35, 30), 100))
                .satisfies(path -> assertThat(path.points()).hasSize(2));
        try (Stream<Path> files = Files.list(cache)) {
            Path file = files.findFirst().orElseThrow();
            byte[] bytes = Files.readAllBytes(file);
            bytes[200] ^= 1;
            Files.write(file, bytes);
        }
        assertThat(read(level, Physics.USUAL, cache).navigation().wasCached()).isFalse();
        assertThat(read(level, new Physics(9.81, 5, 0.6, 1.8, 0.5, 70), cache)
                        .navigation()
                        .wasCached())
                .isFalse();
        Files.writeString(level, FLOOR);
        assertThat(read(level, Physics.USUAL, cache).navigation().wasCached()).isFalse();
        assertThat(read(level, Physics.USUAL, level).warnings())
                .singleElement()
                .asString()
                .contains("world.cache");
    }

    private static LevelMap read(Path file, Physics physics, Path cache) {
        return LevelReader.read(
                file,
                new MapOptions(100, false, List.of(), SpawnPlaces.USUAL, new LevelOptions(physics, 100, 100, cache)));
    }

    private LevelMap read(String name, String text) throws IOException {
        Files.writeString(folder.resolve(name), text);
        return read(name);
    }

    private LevelMap read(String name) {
        return (LevelMap) MapReader.load(folder.resolve(name), MapOptions.DEFAULTS);
    }

    private static double floorAt(LevelMap map, double x, double y) {
        return map.geometry().floorUnder(new Vec3(x, y, 90));
    }

    private static String gltf(String uri, String nodes) {
        return """
                {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [%s],
                 "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
                 "accessors": [
                  {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 4, "min": [-10, 0, -10], "max": [10, 0, 10]},
                  {"bufferView": 1, "componentType": 5123, "type": "SCALAR", "count": 6}],
                 "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 12}],
                 "buffers": [{%s "byteLength": 60}]}
                """.formatted(nodes, uri);
    }

    private static byte[] glb() {
        byte[] json = gltf("", "{\"mesh\": 0}").getBytes(UTF_8);
        ByteBuffer file = ByteBuffer.allocate(28 + json.length + BUFFER.length).order(ByteOrder.LITTLE_ENDIAN);
        file.put("glTF".getBytes(UTF_8)).putInt(2).putInt(file.capacity());
        file.putInt(json.length).put("JSON".getBytes(UTF_8)).put(json);
        return file.putInt(BUFFER.length)
                .put("BIN\0".getBytes(UTF_8))
                .put(BUFFER)
                .array();
    }

    private static byte[] buffer() {
        ByteBuffer bytes = ByteBuffer.allocate(60).order(ByteOrder.LITTLE_ENDIAN);
        for (float value : new float[] {-10, 0, -10, 10, 0, -10, 10, 0, 10, -10, 0, 10}) {
            bytes.putFloat(value);
        }
        for (short index : new short[] {0, 1, 2, 0, 2, 3}) {
            bytes.putShort(index);
        }
        return bytes.array();
    }
}
