package dev.plesio.server.maps;

import static dev.plesio.server.maps.Sketches.objects;
import static dev.plesio.server.maps.Sketches.tmx;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Vec3;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacesTest {
    private Sketches sketches;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        sketches = new Sketches(folder);
    }

    @Test
    void namedObjectsArePlacesInMetres() throws Exception {
        Path file = sketches.save(
                "map",
                tmx(
                        objects(
                                "things",
                                "<object name='Inn' class='house' x='10' y='10' width='20' height='10'/><object x='5'/><object type='collision'/>")));

        assertThat(MapReader.read(file, new MapOptions(200, false, List.of(), SpawnPlaces.USUAL))
                        .places())
                .containsExactly(new Place("Inn", "house", Vec3.of(4, 3), 4, 2, Map.of()));
    }

    @ParameterizedTest
    @CsvSource({
        "name,spawn,1",
        "name,Spawn Point,1",
        "name,player_spawn,1",
        "name,Start 2,1",
        "type,SPAWN,1",
        "class,PlayerStart,1",
        "name,bat spawn,0",
        "name,restart,0"
    })
    void spawnPointIsKnownByNameOrClass(String attribute, String value, int count) throws Exception {
        String object = "<object " + attribute + "='" + value + "' x='15' y='25'><point/></object>";

        assertThat(sketches.read(tmx(objects("things", object))).spawnPoints())
                .hasSize(count)
                .allMatch(Vec3.of(1.5, 2.5)::equals);
    }

    @Test
    void spawnPointsOffOpenGroundAreLeftOutWithAWarning() throws Exception {
        WorldMap map = sketches.read(
                tmx(
                        objects("collision", "<object width='10' height='10'/>")
                                + objects(
                                        "things",
                                        "<object name='spawn 1' x='5' y='5'/><object name='spawn 2' x='-5'/><object name='spawn 3' x='15' y='5'/>")));

        assertThat(map.spawnPoints()).containsExactly(Vec3.of(1.5, 0.5));
        assertThat(map.warnings())
                .containsExactly(
                        "the spawn point \"spawn 1\" at tile 0,0 is on a blocked tile, and is not used",
                        "the spawn point \"spawn 2\" at tile -1,0 is off the map, and is not used");
    }

    @Test
    void chosenNamesAndClassesReplaceTheUsualSpawnPoints() throws Exception {
        Path file = sketches.save(
                "town.tmx",
                tmx(objects(
                        "things",
                        "<object name='Maggots' class='spawn' x='5' y='5'/><object name='Town Gate' x='15' y='5'/>"
                                + "<object class='inn' x='5' y='15'/>")));

        WorldMap chosen = withSpawnPlaces(file, "town gate", "INN", "harbour");
        WorldMap none = withSpawnPlaces(file, "none");

        assertThat(withSpawnPlaces(file).spawnPoints()).containsExactly(Vec3.of(0.5, 0.5));
        assertThat(chosen.spawnPoints()).containsExactly(Vec3.of(1.5, 0.5), Vec3.of(0.5, 1.5));
        assertThat(chosen.warnings())
                .filteredOn(warning -> warning.contains("spawn-places"))
                .singleElement()
                .asString()
                .contains("harbour");
        assertThat(none.spawnPoints()).isEmpty();
        assertThat(none.warnings()).noneMatch(warning -> warning.contains("spawn-places"));
    }

    @Test
    void placeOnAHexagonalMapLiesInItsCell() throws Exception {
        String map = tmx(objects("things", "<object name='start' x='17' y='13'/>"))
                .replace("'orthogonal'", "'hexagonal' hexsidelength='6' staggeraxis='y' staggerindex='odd'");

        assertThat(sketches.read(map).spawnPoints()).containsExactly(Vec3.of(1.5, 1.5));
    }

    private static WorldMap withSpawnPlaces(Path file, String... chosen) throws MapException {
        return MapReader.read(file, new MapOptions(100, false, List.of(), new SpawnPlaces(List.of(chosen))));
    }
}
