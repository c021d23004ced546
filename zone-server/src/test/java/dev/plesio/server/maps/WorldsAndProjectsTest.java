package dev.plesio.server.maps;

import static dev.plesio.server.maps.MapTexts.drawing;
import static dev.plesio.server.maps.MapTexts.layer;
import static dev.plesio.server.maps.MapTexts.objects;
import static dev.plesio.server.maps.MapTexts.tmj;
import static dev.plesio.server.maps.MapTexts.tmx;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Tile;
import dev.plesio.protocol.terrain.Vec3;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The files around maps: worlds, projects, and those of another editor. */
class WorldsAndProjectsTest {
    private static final String CORNER = tmx(layer("collision", "1," + "0,".repeat(11)));

    private static final String PROJECT = """
            {'folders':['.'],'propertyTypes':[
              {'type':'enum','name':'Mood','values':['calm','wild']},
              {'type':'class','name':'Loot','members':[{'name':'gold','type':'int','value':1},{'name':'rare','type':'bool','value':false}]},
              {'type':'class','name':'Rock','members':[{'name':'collides','type':'bool','value':true}]},
              {'type':'class','name':'Den','useAs':['object'],'members':[
                {'name':'count','type':'int','value':3},{'name':'mood','type':'string','propertyType':'Mood','value':'calm'},
                {'name':'loot','type':'class','propertyType':'Loot','value':{'gold':5}}]}]}
            """;

    private static final String DEN = tmx(objects("things", "<object type='Den'/>"));

    private MapTexts mapTexts;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        mapTexts = new MapTexts(folder);
    }

    @Test
    void mapsLieAtTheirPositionsAndTheGapsBlock() throws Exception {
        mapTexts.save("west.tmx", tmx(objects("collision", "<object x='30' y='20' width='20' height='10'/>")));
        mapTexts.save("more/east.tmj", tmj("{'type':'objectgroup','objects':[{'name':'spawn','x':15,'y':5}]}", ""));

        WorldMap world = mapTexts.read(
                "{'maps':[{'fileName':'west.tmx','x':-40,'y':0},{'fileName':'more/east.tmj','x':0,'y':10}]}");

        assertThat(drawing(world)).isEqualTo("....#### ........ ...##... ####....");
        assertThat(world.terrain().minX()).isEqualTo(-4);
        assertThat(world.spawnPoints()).containsExactly(Vec3.of(1.5, 1.5));
        assertThat(world.header().size()).isEqualTo("8 x 4");
        assertThat(world.warnings()).isEmpty();
    }

    @Test
    void patternsFindMapsByTheNumbersInTheirNames() throws Exception {
        mapTexts.save("land_0_0.tmx", CORNER);
        mapTexts.save("land_-1_0.tmx", CORNER);
        mapTexts.save("sea_1_0.tmx", CORNER);

        WorldMap world = mapTexts.read("{'type':'World','patterns':[{'regexp':'land_(-?\\\\d+)_(-?\\\\d+)\\\\.tmx',"
                + "'multiplierX':40,'multiplierY':30,'offsetY':10},{'regexp':'cave(.)(.)'}]}");

        assertThat(world.blockedTiles()).containsExactly(new Tile(-4, 1), new Tile(0, 1));
        assertThat(world.warnings()).singleElement().asString().contains("cave", "no file");
    }

    @Test
    void isometricMapsOfDifferentHeightsJoin() throws Exception {
        String map = "<map orientation='isometric' width='2' height='%d' tilewidth='20' tileheight='10'/>";
        mapTexts.save("a", map.formatted(2));
        mapTexts.save("b", map.formatted(1));

        assertThat(mapTexts.draw("{'maps':[{'fileName':'a','x':0,'y':0},{'fileName':'b','x':30,'y':10}]}"))
                .isEqualTo(".... ..##");
    }

    @Test
    void hexagonalMapsJoinWithoutASeam() throws Exception {
        String map =
                "<map orientation='hexagonal' staggerindex='%s' width='3' height='%d' tilewidth='32' tileheight='32' hexsidelength='16'/>";
        mapTexts.save("a", map.formatted("odd", 3));
        mapTexts.save("b", map.formatted("even", 2));

        WorldMap world = mapTexts.read("{'maps':[{'fileName':'a'},{'fileName':'b','y':72}]}");

        assertThat(drawing(world)).isEqualTo(mapTexts.draw(map.formatted("odd", 5)));
        assertThat(world.header().size()).isEqualTo("3 x 5");
    }

    @Test
    void mapBetweenTheTilesOfTheGridGetsAWarning() throws Exception {
        mapTexts.save("a.tmx", CORNER);

        assertThat(mapTexts.read("{'maps':[{'fileName':'a.tmx','x':3}]}").warnings())
                .singleElement()
                .asString()
                .contains("a.tmx", "snap");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        {'type':'world'}                                           | this world has no maps
        {'maps':[{'x':0}]}                                         | has no fileName
        {'maps':[{'fileName':'absent.tmx'}]}                       | cannot read the map
        {'maps':[{'fileName':'sketch'}]}                           | this is a Tiled world, where a map is needed
        {'maps':[{'fileName':'a'},{'fileName':'fine'}]}            | 5 x 10 pixels
        {'maps':[{'fileName':'a'},{'fileName':'a','x':1e6,'y':1e6}]} | over the limit
        {'patterns':[{'regexp':'(a'}]}                             | is not valid
        {'patterns':[{'regexp':'(a)'}]}                            | needs two groups
        {'patterns':[{'regexp':'(f)(i)ne'}]}                       | must be a number
        {'patterns':[{'regexp':'(b+)+(b+)+\\\\1c'}]}               | takes too long
        {'patterns':[{'regexp':'((){99999}){99999}c'}]}            | takes too long
        {'__header__':{'app':'LDtk'},'levels':[]}                  | this is an LDtk file
        {'jsonVersion':'1.5.3','levels':[]}                        | this is an LDtk file
        """)
    void badFileIsRefusedWithItsCause(String text, String cause) throws Exception {
        mapTexts.save("a", CORNER);
        mapTexts.save("fine", CORNER.replace("tilewidth='10'", "tilewidth='5'"));
        mapTexts.save("b".repeat(100), "");

        assertThatThrownBy(() -> mapTexts.read(text))
                .isInstanceOf(MapException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void ldtkFileIsKnownByItsExtensionToo() throws Exception {
        Path file = mapTexts.save("town.ldtk", "{}");

        assertThatThrownBy(() -> MapReader.read(file, MapOptions.DEFAULTS))
                .hasMessageContainingAll("town.ldtk", "LDtk", ".tmx");
    }

    @Test
    void classesGiveTheirDefaultsFromTheNearestProject() throws Exception {
        mapTexts.save("other.tiled-project", PROJECT.replace("calm", "wild"));
        mapTexts.save("game/game.tiled-project", PROJECT);
        Path file = mapTexts.save("game/maps/town.tmx", tmx(objects("things", """
                <object type='Den'><properties><property name='count' value='7'/>
                  <property name='prize' type='class' propertytype='Loot'><properties><property name='rare' value='true'/></properties></property>
                </properties></object><object type='Unknown'/>""")));

        assertThat(MapReader.read(file, MapOptions.DEFAULTS).places())
                .extracting(Place::properties)
                .containsExactly(
                        Map.of(
                                "count",
                                "7",
                                "mood",
                                "calm",
                                "loot.gold",
                                "5",
                                "loot.rare",
                                "false",
                                "prize.gold",
                                "1",
                                "prize.rare",
                                "true"),
                        Map.of());
    }

    @Test
    void tileCollidesByItsClassUnlessItSaysOtherwise() throws Exception {
        mapTexts.save("game.tiled-project", PROJECT);
        String tileset = "<tileset firstgid='1'><tile id='0' type='Rock'/><tile id='1' type='Rock'>"
                + "<properties><property name='collides' value='false'/></properties></tile></tileset>";

        assertThat(mapTexts.draw(tmx(tileset + layer("ground", "1,2," + "0,".repeat(10)))))
                .startsWith("#... ");
    }

    @Test
    void projectOutsideTheClassPathIsNotRead() throws Exception {
        Path classes = mapTexts.save("game.tiled-project", PROJECT).resolveSibling("classes");
        mapTexts.save("classes/maps/town.tmx", DEN);
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()}, null)) {
            assertThat(MapReader.load(loader, "maps/town.tmx", MapOptions.DEFAULTS)
                            .places()
                            .get(0)
                            .properties())
                    .isEmpty();

            mapTexts.save("classes/game.tiled-project", PROJECT);
            assertThat(MapReader.load(loader, "maps/town.tmx", MapOptions.DEFAULTS)
                            .places()
                            .get(0)
                            .number("count", 0))
                    .isEqualTo(3);
        }
    }

    @Test
    void secondProjectInAFolderGetsAWarning() throws Exception {
        mapTexts.save("a.tiled-project", PROJECT);
        mapTexts.save("b.tiled-project", PROJECT);

        assertThat(mapTexts.read(DEN).warnings()).anyMatch(warning -> warning.contains("\"a.tiled-project\""));
    }

    @Test
    void brokenProjectIsRefusedOnlyByAMapThatHasClasses() throws Exception {
        mapTexts.save("game.tiled-project", "{'propertyTypes':[");

        assertThat(mapTexts.read(CORNER).blockedCount()).isOne();
        assertThatThrownBy(() -> mapTexts.read(DEN)).hasMessageContainingAll("game.tiled-project", "ends too early");
    }

    @Test
    void classThatContainsItselfIsRefused() throws Exception {
        mapTexts.save("game.tiled-project", PROJECT.replace("'propertyType':'Loot'", "'propertyType':'Den'"));

        assertThatThrownBy(() -> mapTexts.read(DEN)).hasMessageContainingAll("game.tiled-project", "contains itself");
    }
}
