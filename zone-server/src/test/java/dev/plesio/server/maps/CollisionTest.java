package dev.plesio.server.maps;

import static dev.plesio.server.maps.MapTexts.TILESET;
import static dev.plesio.server.maps.MapTexts.drawing;
import static dev.plesio.server.maps.MapTexts.layer;
import static dev.plesio.server.maps.MapTexts.objects;
import static dev.plesio.server.maps.MapTexts.tmx;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.maps.tiled.SpawnPlaces;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CollisionTest {
    private static final String TOP_ROW = "1,2,3,4, 0,0,0,0, 0,0,0,0";

    private MapTexts mapTexts;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        mapTexts = new MapTexts(folder);
    }

    @ParameterizedTest
    @CsvSource({
        "collision,4",
        "Collisions,4",
        "COLLISION,4",
        "' Collision ',4",
        "Collision\u00A0,4",
        "house-collisions,0"
    })
    void layerBlocksByItsExactNameEvenHiddenInAGroup(String name, int blocked) throws Exception {
        WorldMap map = mapTexts.read(tmx("<group visible='0'><group>" + layer(name, TOP_ROW) + "</group></group>"));

        assertThat(map.blockedCount()).isEqualTo(blocked);
    }

    @Test
    void firstTileOfEachTilesetCanBeWalkable() throws Exception {
        Path file = mapTexts.save("map", tmx(TILESET + "<tileset firstgid='3'/>" + layer("collision", TOP_ROW)));

        assertThat(drawing(MapReader.read(file, new MapOptions(100, true, List.of(), SpawnPlaces.USUAL))))
                .startsWith(".#.# ");
    }

    @Test
    void tileBlocksOnlyWhenCollidesIsTrue() throws Exception {
        String tile = "<tile id='%d'><properties><property name='%s' value='%s'/></properties></tile>";
        WorldMap map = mapTexts.read(tmx("<tileset firstgid='2'><image source='absent.png'/>"
                + tile.formatted(0, "collides", "true") + tile.formatted(1, "collides", "false")
                + tile.formatted(2, "shiny", "true")
                + "</tileset>" + layer("ground", TOP_ROW)));

        assertThat(drawing(map)).startsWith(".#.. ");
        assertThat(map.conventions()).containsExactly(Convention.PROPERTY);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        <object width='3' height='2'/>                            | 1
        <object width='3' height='2'><ellipse/></object>          | 1
        <object><polygon points='0,0 4,4 4,0 0,4'/></object>      | 1
        <object width='16'/>                                      | 1
        <object><polygon points='0,0 1,1 5,5'/></object>          | 1
        <object><polyline points='0,0 4,0 4,4'/></object>         | 1
        <object x='2' y='2'/>                                     | 0
        <object><point/></object>                                 | 0
        """)
    void tileBlocksWhenItsShapeIsMoreThanAPoint(String shape, int blocked) throws Exception {
        String tileset = "<tileset firstgid='1'><tile id='0'><objectgroup>" + shape + "</objectgroup></tile></tileset>";

        assertThat(mapTexts.read(tmx(tileset + layer("ground", TOP_ROW))).blockedCount())
                .isEqualTo(blocked);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        <object x='6' y='4' width='20' height='10'/>                              | .##. .... ....
        <object x='-50' y='20' width='500' height='500'/>                         | .... .... ####
        <object x='20' width='30' height='10' rotation='90'/>                     | .#.. .#.. .#..
        <object width='40' height='30'><ellipse/></object>                        | .##. #### .##.
        <object x='4' y='-4' width='44' height='10' rotation='45'><ellipse/></object> | #... .#.. ..#.
        <object><polygon points='0,0 32,0 0,32'/></object>                        | ###. ##.. #...
        <object width='40' height='30'><capsule/></object>                        | #### #### ####
        <object x='2' y='2' width='36' height='26'><capsule/></object>            | .##. #### .##.
        <object x='15' y='15'><point/></object>                                   | .... .... ....
        <object x='15' y='15'/>                                                   | .... .... ....
        <object width='40' height='30'><text>Keep out</text></object>             | .... .... ....
        <object gid='1' x='10' y='20' width='20' height='10'/>                    | .... .##. ....
        <object gid='2147483649' x='10' y='30'/>                                  | .... .... .#..
        """)
    void objectBlocksTheTilesWhoseCentresItCovers(String object, String walls) throws Exception {
        assertThat(mapTexts.draw(tmx(TILESET + objects("Collision", object)))).isEqualTo(walls);
    }

    @Test
    void objectBlocksAnywhereByItsClassOrType() throws Exception {
        String objects = "<object class='collision' width='10' height='10'/>"
                + "<object type='Collision' x='10' width='10' height='10'/>"
                + "<object type='collision-line' x='20' width='10' height='10'/>";

        assertThat(mapTexts.draw(tmx(objects("things", objects)))).startsWith("##.. ");
    }

    @Test
    void tileObjectTakesClassAndAlignmentFromItsTemplatesTileset() throws Exception {
        mapTexts.save("rocks.tsx", "<tileset objectalignment='topright'><tile id='0' type='collision'/></tileset>");
        mapTexts.save(
                "rock.tx",
                "<template><tileset firstgid='1' source='rocks.tsx'/><object gid='1' width='20' height='10'/></template>");

        assertThat(mapTexts.draw(tmx(TILESET + objects("things", "<object template='rock.tx' x='30' y='10'/>"))))
                .isEqualTo(".... .##. ....");
    }

    @Test
    void offsetsOfGroupsAndLayersAddUp() throws Exception {
        String map = tmx(
                "<group offsetx='10' offsety='20'><objectgroup name='collision' offsetx='20' offsety='-10'><object width='10' height='10'/></objectgroup></group>");

        assertThat(mapTexts.draw(map)).isEqualTo(".... ...# ....");
    }

    @Test
    void isometricObjectsAreMeasuredInTileHeightsAndOffsetOnTheScreen() throws Exception {
        String map = tmx(objects("collision", "<object x='10' width='20' height='10'/>"))
                .replace("orthogonal", "isometric")
                .replace("tilewidth='10'", "tilewidth='20'");

        assertThat(mapTexts.draw(map)).isEqualTo(".##. .... ....");
        assertThat(mapTexts.draw(map.replace("<objectgroup", "<objectgroup offsety='10'")))
                .isEqualTo(".... ..## ....");
    }

    @Test
    void groupMakesCollisionLayersOfAllThatIsInIt() throws Exception {
        String content = layer("rocks", TOP_ROW) + "<group>"
                + objects("fences", "<object y='20' width='10' height='10'/>") + "</group>";

        assertThat(mapTexts.draw(
                        tmx("<group name='Collision'>" + content + "</group>" + layer("grass", "1,".repeat(12)))))
                .isEqualTo("#### .... #...");
        WorldMap chosen = mapTexts.read(tmx("<group name='Solid'>" + content + "</group>"), "solid");
        assertThat(drawing(chosen)).isEqualTo("#### .... #...");
        assertThat(chosen.warnings()).isEmpty();
    }

    @Test
    void capsuleIsRoundInJsonToo() throws Exception {
        String layer =
                "{'type':'objectgroup','name':'collision','objects':[{'x':2,'y':2,'width':36,'height':26,'capsule':true}]}";

        assertThat(mapTexts.draw(MapTexts.tmj(layer, ""))).isEqualTo(".##. #### .##.");
    }

    @Test
    void settingNamesFurtherTileAndObjectLayers() throws Exception {
        String map = tmx(layer("Water", TOP_ROW) + objects("Fences", "<object y='20' width='10' height='10'/>"));

        assertThat(mapTexts.draw(map, "water", "FENCES")).isEqualTo("#### .... #...");
        assertThat(mapTexts.read(map, "water", "wals").warnings())
                .singleElement()
                .asString()
                .contains("\"wals\"", "\"Fences\"");
    }

    @Test
    void accentsInALayerNameMatchHoweverTheyAreComposed() throws Exception {
        assertThat(mapTexts.draw(tmx(layer("Fore\u0302t", TOP_ROW)), "forêt")).startsWith("#### ");
    }

    @Test
    void mapWhereNothingBlocksListsTheLikelyLayers() throws Exception {
        WorldMap map =
                mapTexts.read(tmx(layer("grass", TOP_ROW) + layer("house-collisions", TOP_ROW) + objects("Walls", "")));

        assertThat(map.warnings())
                .singleElement()
                .asString()
                .contains("nothing blocks", "world.collision-layers=[\"house-collisions\", \"Walls\"]")
                .doesNotContain("grass");
    }

    @Test
    void mapWhereEverythingBlocksSuggestsTheWalkableFirstTile() throws Exception {
        assertThat(mapTexts.read(tmx(layer("collision", "1,".repeat(12)))).warnings())
                .singleElement()
                .asString()
                .contains("--first-tile-walkable");
    }

    @Test
    void shiftedTileLayerBlocksWhereItIsDrawn() throws Exception {
        WorldMap map =
                mapTexts.read(tmx("<group offsetx='-7' offsety='13'>" + layer("collision", TOP_ROW) + "</group>"));

        assertThat(drawing(map)).isEqualTo(".... ###. ....");
        assertThat(map.warnings()).isEmpty();
    }
}
