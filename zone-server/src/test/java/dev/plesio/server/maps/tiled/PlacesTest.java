package dev.plesio.server.maps.tiled;

import static dev.plesio.server.maps.MapTexts.objects;
import static dev.plesio.server.maps.MapTexts.tmx;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.MapOptions;
import dev.plesio.server.maps.MapReader;
import dev.plesio.server.maps.MapTexts;
import dev.plesio.server.maps.WorldMap;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacesTest {
    private MapTexts mapTexts;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        mapTexts = new MapTexts(folder);
    }

    @Test
    void namedObjectsArePlacesInMetres() throws Exception {
        Path file = mapTexts.save(
                "map",
                tmx(
                        objects(
                                "things",
                                "<object name='Inn' class='house' x='10' y='10' width='20' height='10'/><object x='5'/><object type='collision'/>")));

        assertThat(MapReader.read(file, new MapOptions(200, false, List.of(), SpawnPlaces.USUAL))
                        .places())
                .containsExactly(new Place("Inn", "house", Vec3.of(4, 3), 4, 2, Map.of()));
    }

    @Test
    void classOrPropertiesAloneMakeAPlace() throws Exception {
        WorldMap map = mapTexts.read(tmx(objects(
                "things",
                "<object type='den'/><object><properties><property name='gold' value='5'/></properties></object>")));

        assertThat(map.places()).extracting(Place::type).containsExactly("den", "");
        assertThat(map.places().get(1).number("gold", 0)).isEqualTo(5);
    }

    @Test
    void propertiesAreTheSameTextInXmlAndJson() throws Exception {
        String tale = "long ".repeat(400);
        String xml = tmx(objects("things", """
                <object><properties>
                  <property name='count' type='int' value='3'/><property name='empty' value=''/>
                  <property name='sign'>Keep &amp; out
                 now</property>
                  <property name='tale' value='%s'/>
                  <property name='loot' type='class' propertytype='Loot'>
                    <properties><property name='rare' type='bool' value='true'/>
                      <property name='gold' type='class'><properties><property name='max' value='1.5'/></properties></property>
                    </properties>
                  </property>
                  <property name='unset' type='class'/><property name='some' type='list'><item value='1'/></property>
                </properties></object>""".formatted(tale)));
        String json = MapTexts.tmj("""
                {'type':'objectgroup','objects':[{'properties':[
                  {'name':'count','type':'int','value':3},{'name':'empty','value':''},
                  {'name':'sign','value':'Keep & out\\n now'},{'name':'tale','value':'%s'},
                  {'name':'loot','type':'class','value':{'rare':true,'gold':{'max':1.5}}},
                  {'name':'unset','type':'class','value':{}},{'name':'some','type':'list','value':[{'value':1}]}]}]}
                """.formatted(tale), "");

        for (String text : List.of(xml, xml.replace("\n", "\r\n"), json)) {
            assertThat(mapTexts.read(text).places().get(0).properties())
                    .isEqualTo(Map.of(
                            "count",
                            "3",
                            "empty",
                            "",
                            "sign",
                            "Keep & out\n now",
                            "tale",
                            tale,
                            "loot.rare",
                            "true",
                            "loot.gold.max",
                            "1.5"));
        }
    }

    @Test
    void objectsPropertiesWinOverItsTemplatesAndThoseOverItsTiles() throws Exception {
        mapTexts.save(
                "chest.tx",
                "<template><tileset firstgid='1'><tile id='0'>" + properties("tile", "a", "b", "c")
                        + "</tile></tileset><object gid='1'>" + properties("template", "b", "c")
                        + "</object></template>");

        WorldMap map = mapTexts.read(
                tmx(objects("things", "<object template='chest.tx'>" + properties("own", "c") + "</object>")));

        assertThat(map.places().get(0).properties()).isEqualTo(Map.of("a", "tile", "b", "template", "c", "own"));
    }

    @Test
    void inheritedPropertiesCountAgainstTheLimitForEachObject() throws Exception {
        mapTexts.save(
                "book.tx", "<template><object>" + properties("x".repeat(100_000), "text") + "</object></template>");

        assertThatThrownBy(() -> mapTexts.read(tmx(objects("things", "<object template='book.tx'/>".repeat(400)))))
                .isInstanceOf(MapException.class)
                .hasMessageContaining("too many or too long");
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

        assertThat(mapTexts.read(tmx(objects("things", object))).spawnPoints())
                .hasSize(count)
                .allMatch(Vec3.of(1.5, 2.5)::equals);
    }

    @Test
    void spawnPointsOffOpenGroundAreLeftOutWithAWarning() throws Exception {
        WorldMap map = mapTexts.read(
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
        Path file = mapTexts.save(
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
    void placeOnAHexagonalMapLiesWhereItIsDrawn() throws Exception {
        String map = tmx(objects("things", "<object name='start' x='17' y='13'/>"))
                .replace("'orthogonal'", "'hexagonal' hexsidelength='6' staggeraxis='y' staggerindex='odd'");

        assertThat(mapTexts.read(map).spawnPoints()).containsExactly(Vec3.of(1.7, 1.3));
    }

    @ParameterizedTest
    @CsvSource({"start,2", "'Spawn ',2", "starting grass,0"})
    void cellsOfATileLayerAreSpawnPointsByItsName(String name, int count) throws Exception {
        WorldMap map = mapTexts.read(
                tmx("<group offsetx='10'>" + MapTexts.layer(name, "0,0,0,0, 0,7,0,0, 7,0,0,0") + "</group>"));

        assertThat(map.spawnPoints())
                .isEqualTo(List.of(Vec3.of(2.5, 1.5), Vec3.of(1.5, 2.5)).subList(0, count));
    }

    @Test
    void settingChoosesAmongTileLayersToo() throws Exception {
        Path file = mapTexts.save(
                "map",
                tmx(MapTexts.layer("start", "1," + "0,".repeat(11)) + MapTexts.layer("Inn", "0,".repeat(11) + "1")));

        assertThat(withSpawnPlaces(file, "inn").spawnPoints()).containsExactly(Vec3.of(3.5, 2.5));
    }

    @Test
    void largeStartLayerIsThinnedOut() throws Exception {
        WorldMap map = mapTexts.read(
                "<map width='100' height='100' tilewidth='8' tileheight='8'><layer name='start'><data encoding='csv'>"
                        + "1,".repeat(10_000) + "</data></layer></map>");

        assertThat(map.spawnPoints())
                .hasSize(1000)
                .anyMatch(point -> point.y() < 1)
                .anyMatch(point -> point.y() > 99);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        x='20' width='20' height='20' rotation='45'>    | 2   | 2.7 | 0.8 | 0.2
        ><polygon points='0,0 40,0 0,30'/>              | 0.5 | 2.4 | 3   | 2
        width='40' height='30'><ellipse/>               | 3.9 | 1.5 | 0.4 | 0.4
        width='40' height='20'><capsule/>               | 1   | 0.1 | 0.2 | 0.2
        ><polyline points='0,0 40,0 40,30'/>            | 2   | 0   | 3   | 1
        """)
    void placeHasItsShapeAndNotItsBox(String object, double inX, double inY, double outX, double outY)
            throws Exception {
        Place place = mapTexts.read(tmx(objects("things", "<object name='pond' " + object + "</object>")))
                .places()
                .get(0);

        assertThat(place.contains(Vec3.of(inX, inY))).isTrue();
        assertThat(place.contains(Vec3.of(outX, outY))).isFalse();
        assertThat(Place.around(place.centre(), place.widthM(), place.heightM()).contains(Vec3.of(outX, outY)))
                .isTrue();
    }

    @Test
    void rectangleAlongTheGridNeedsNoOutline() throws Exception {
        String map = tmx(objects("things", "<object name='a' x='3' width='7' height='9'/>"));

        assertThat(mapTexts.read(map.replace(
                                "orthogonal' width='4' height='3' tilewidth='10",
                                "isometric' width='4' height='3' tilewidth='23"))
                        .places()
                        .get(0)
                        .outline())
                .isEmpty();
        assertThat(mapTexts.read(map.replace("name='a'", "name='a' rotation='90'"))
                        .places()
                        .get(0)
                        .outline())
                .isEmpty();
    }

    private static String properties(String value, String... names) {
        return Stream.of(names)
                .map(name -> "<property name='" + name + "' value='" + value + "'/>")
                .collect(Collectors.joining("", "<properties>", "</properties>"));
    }

    private static WorldMap withSpawnPlaces(Path file, String... chosen) throws MapException {
        return MapReader.read(file, new MapOptions(100, false, List.of(), new SpawnPlaces(List.of(chosen))));
    }
}
