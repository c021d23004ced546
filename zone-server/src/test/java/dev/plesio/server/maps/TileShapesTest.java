package dev.plesio.server.maps;

import static dev.plesio.server.maps.MapTexts.drawing;
import static dev.plesio.server.maps.MapTexts.layer;
import static dev.plesio.server.maps.MapTexts.objects;
import static dev.plesio.server.maps.MapTexts.tmj;
import static dev.plesio.server.maps.MapTexts.tmx;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.Tile;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tiles block where Tiled draws them, in tile layers and as objects. */
class TileShapesTest {
    /** The top left square of a tile of 2 x 3 squares. */
    private static final String CORNER = "<objectgroup><object width='10' height='10'/></objectgroup>";

    private static final String COLLIDES = "<properties><property name='collides' value='true'/></properties>";

    private MapTexts mapTexts;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        mapTexts = new MapTexts(folder);
    }

    @ParameterizedTest
    @CsvSource({
        "1, #... .... ....",
        "0x80000001, .#.. .... ....",
        "0x40000001, .... .... #...",
        "0x20000001, .... #... ....",
        "0xA0000001, .... ..#. ....",
        "0x60000001, .... .... #...",
        "0xE0000001, .... .... ..#."
    })
    void largeTileIsDrawnUpAndToTheRightAndFlipped(long gid, String walls) throws Exception {
        assertThat(mapTexts.draw(tmx(tileset("", "", CORNER) + bottomLeft("things", gid))))
                .isEqualTo(walls);
    }

    @Test
    void largeTileWithoutShapesBlocksUnderItsWholeImage() throws Exception {
        assertThat(mapTexts.draw(tmx(tileset("", "", COLLIDES) + bottomLeft("things", 1))))
                .isEqualTo("##.. ##.. ##..");
        assertThat(mapTexts.draw(tmx(tileset("", "", "") + bottomLeft("collision", 1))))
                .isEqualTo("##.. ##.. ##..");
        assertThat(mapTexts.draw(tmx(tileset("", "", COLLIDES + CORNER) + bottomLeft("things", 1))))
                .isEqualTo("#... .... ....");
    }

    @Test
    void tallTileWithoutShapesStandsOnItsIsometricCell() throws Exception {
        String map = tmx(tileset("", "", COLLIDES) + bottomLeft("things", 1)).replace("orthogonal", "isometric");

        assertThat(mapTexts.draw(map)).isEqualTo(".... .... #...");
    }

    @Test
    void tileOffsetAndLayerOffsetAddUp() throws Exception {
        String map = tileset("", "<tileoffset x='20' y='4'/>", CORNER) + "<group offsety='6'>" + bottomLeft("things", 1)
                + "</group>";

        assertThat(mapTexts.draw(tmx(map))).isEqualTo(".... ..#. ....");
    }

    @Test
    void shapeOnHalfATileFollowsAnOffsetOfHalfATile() throws Exception {
        String tileset =
                "<tileset firstgid='1'><tile id='0'><objectgroup><object x='6' width='4' height='4'/></objectgroup></tile></tileset>";

        assertThat(mapTexts.draw(tmx(tileset + "<group offsetx='4'>" + bottomLeft("things", 1) + "</group>")))
                .endsWith(" .#..");
    }

    @Test
    void shapeMayReachFarBeyondItsTile() throws Exception {
        String tileset =
                "<tileset firstgid='1'><tile id='0'><objectgroup><object width='30' height='10'/></objectgroup></tile></tileset>";

        assertThat(mapTexts.draw(tmx(tileset + bottomLeft("things", 1)))).endsWith(" ###.");
    }

    @Test
    void tilesetMayHaveItsTilesDrawnAtTheSizeOfTheGrid() throws Exception {
        assertThat(mapTexts.draw(tmx(tileset("tilerendersize='grid'", "", CORNER) + bottomLeft("things", 1))))
                .isEqualTo(".... .... #...");
    }

    @Test
    void tileOfACollectionHasTheSizeOfItsOwnImage() throws Exception {
        String json = tmj(
                "{'type':'tilelayer','data':[0,0,0,0,0,0,0,0,1,0,0,0]}",
                "{'firstgid':1,'tilewidth':20,'tileheight':30,'tileoffset':{'x':10,'y':0},'tiles':[{'id':0,'imagewidth':10,"
                        + "'imageheight':20,'objectgroup':{'objects':[{'width':10,'height':10}]}}]}");
        String xml = tmx(tileset("", "<tileoffset x='10'/>", "<image width='10' height='20'/>" + CORNER)
                + bottomLeft("things", 1));

        assertThat(List.of(mapTexts.draw(json), mapTexts.draw(xml))).containsOnly(".... .#.. ....");
    }

    @Test
    void shapesOfAnIsometricTilesetLieOnItsGrid() throws Exception {
        String tileset = tileset(
                "",
                "<grid orientation='isometric' width='20' height='10'/>",
                "<objectgroup><object y='-10' width='20' height='10'/></objectgroup>");
        String map = tmx(tileset + bottomLeft("things", 1))
                .replace("orthogonal", "isometric")
                .replaceFirst("tilewidth='10'", "tilewidth='20'");

        assertThat(mapTexts.draw(map)).isEqualTo(".... ##.. ....");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        things    | gid='1' x='10' y='30'                          | .#.. .... ....
        collision | gid='1' x='10' y='30'                          | .#.. .... ....
        things    | gid='2147483649' x='10' y='30'                 | ..#. .... ....
        things    | gid='1' y='60' width='40' height='60'          | ##.. ##.. ....
        things    | gid='1' x='10' y='10' rotation='90'            | .... ...# ....
        things    | gid='1' x='12' y='18' width='2' height='3'     | .... .#.. ....
        things    | gid='1' x='10' y='30' name='Player start'      | .... .... ....
        """)
    void tileObjectBlocksByItsTilesShapesInAnyLayer(String layer, String object, String walls) throws Exception {
        assertThat(mapTexts.draw(tmx(tileset("", "", CORNER) + objects(layer, "<object " + object + "/>"))))
                .isEqualTo(walls);
    }

    @Test
    void tileObjectKeepsTheAspectOfItsTileIfTheTilesetSaysSo() throws Exception {
        String object = objects("things", "<object gid='1' y='30' width='40' height='30'/>");

        assertThat(mapTexts.draw(tmx(tileset("fillmode='preserve-aspect-fit'", "", CORNER) + object)))
                .startsWith(".#.. ");
    }

    @Test
    void collidesDecidesForATileObject() throws Exception {
        String object = "<object gid='1' y='30'>%s</object>";
        String off = objects("things", object.formatted(COLLIDES.replace("true", "false")));

        assertThat(mapTexts.draw(tmx(tileset("", "", COLLIDES) + objects("things", object.formatted("")))))
                .isEqualTo("##.. ##.. ##..");
        assertThat(mapTexts.read(tmx(tileset("", "", COLLIDES) + off)).blockedCount())
                .isZero();
        assertThat(mapTexts.read(tmx(tileset("", "", CORNER) + off)).blockedCount())
                .isZero();
    }

    @Test
    void infiniteMapSpansItsChunksWhereTheyAreDrawn() throws Exception {
        WorldMap map = mapTexts.read(tmx("<layer name='collision' offsetx='-50'><data encoding='csv'>"
                        + "<chunk x='0' y='0' width='2' height='1'>1,0</chunk></data></layer>")
                .replace("<map", "<map infinite='1'"));

        assertThat(map.blockedTiles()).containsExactly(new Tile(-5, 0));
        assertThat(drawing(map)).isEqualTo("#.");
    }

    private static String tileset(String attributes, String children, String tile) {
        return "<tileset firstgid='1' tilewidth='20' tileheight='30' " + attributes + ">" + children + "<tile id='0'>"
                + tile + "</tile></tileset>";
    }

    private static String bottomLeft(String layerName, long gid) {
        return layer(layerName, "0,0,0,0, 0,0,0,0, " + gid + ",0,0,0");
    }
}
