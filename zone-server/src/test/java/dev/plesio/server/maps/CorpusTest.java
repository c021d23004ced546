package dev.plesio.server.maps;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.plesio.protocol.terrain.Pathfinder;
import dev.plesio.protocol.terrain.Route;
import dev.plesio.protocol.terrain.Tile;
import dev.plesio.server.maps.tiled.SpawnPlaces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Maps from real games, in the folder that PLESIO_CORPUS names. Their licences keep them out of this repository. */
class CorpusTest {
    private record Expected(int blockedTiles, String crc) {}

    /**
     * The corpus's table leaves out large tiles, the shapes of tile objects, and lines, one of which each of these has.
     * These results were compared with Tiled's own drawing.
     */
    private static final Map<String, Expected> CORRECTED = Map.of(
            "tiled/bevy-ecs-tiled/maps/isometric/finite_diamond.tmx",
            new Expected(19, "bfdc88da"),
            "tiled/tileson/ultimate_test_base64.json",
            new Expected(205, "0e681b6c"),
            "tiled/tuxemon/maps/buddha_mountain.tmx",
            new Expected(1004, "5ac8585c"));

    @TestFactory
    Stream<DynamicTest> everyMapGivesItsExpectedBlockedTiles() throws IOException {
        Path corpus = corpus();
        return rows(corpus.resolve("maps.tsv"), "\t").stream()
                .map(row -> dynamicTest(row[0], () -> {
                    MapOptions options =
                            new MapOptions(100, row[1].contains("--first-tile-walkable"), List.of(), SpawnPlaces.USUAL);
                    WorldMap map = MapReader.read(corpus.resolve(row[0]), options);

                    assertThat(map.conventions().stream().map(Convention::label))
                            .containsExactlyInAnyOrder(row[2].equals("none") ? new String[0] : row[2].split("\\+"));
                    assertThat(map.header().size()).isEqualTo(row[3] + " x " + row[4]);
                    assertThat(new Expected(map.blockedCount(), crcOfBlockedTiles(map)))
                            .isEqualTo(CORRECTED.getOrDefault(row[0], new Expected(Integer.parseInt(row[5]), row[6])));
                }));
    }

    @ParameterizedTest
    @ValueSource(strings = {"den520d", "Archipelago", "AR0011SR"})
    void routesHaveTheLengthsOfTheScenarios(String name) throws IOException, MapException {
        Path grids = corpus().resolve("movingai");
        Pathfinder pathfinder = new Pathfinder(MapReader.read(grids.resolve(name + ".map"), MapOptions.DEFAULTS)
                .terrain());
        List<String[]> scenarios = rows(grids.resolve(name + ".map.scen"), "\\s+");

        assertThat(scenarios).isNotEmpty();
        for (int i = 0; i < scenarios.size(); i += Integer.getInteger("plesio.scenario-stride", 20)) {
            String[] row = scenarios.get(i);
            double expected = Double.parseDouble(row[8]);
            Route route =
                    pathfinder.route(tile(row[4], row[5]), tile(row[6], row[7])).orElseThrow();

            // The files give two decimals, or six digits without their trailing zeros.
            double tolerance = name.equals("AR0011SR") ? 0.0051 : 1e-5 * Math.max(1, expected);
            assertThat(route.length()).as(String.join(" ", row)).isCloseTo(expected, within(tolerance));
        }
    }

    private static Tile tile(String x, String y) {
        return new Tile(Integer.parseInt(x), Integer.parseInt(y));
    }

    private static String crcOfBlockedTiles(WorldMap map) {
        CRC32 crc = new CRC32();
        map.blockedTiles().forEach(tile -> crc.update((tile.x() + "," + tile.y() + "\n").getBytes(US_ASCII)));
        return String.format("%08x", crc.getValue());
    }

    private static List<String[]> rows(Path table, String separator) throws IOException {
        return Files.readAllLines(table).stream()
                .skip(1)
                .filter(line -> !line.isBlank())
                .map(line -> line.split(separator))
                .toList();
    }

    private static Path corpus() {
        String folder = System.getenv("PLESIO_CORPUS");
        assumeTrue(folder != null && !folder.isBlank(), "PLESIO_CORPUS is not set");
        return Path.of(folder);
    }
}
