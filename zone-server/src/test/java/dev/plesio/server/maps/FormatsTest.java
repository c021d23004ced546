package dev.plesio.server.maps;

import static dev.plesio.server.maps.MapTexts.TILESET;
import static dev.plesio.server.maps.MapTexts.drawing;
import static dev.plesio.server.maps.MapTexts.layer;
import static dev.plesio.server.maps.MapTexts.objects;
import static dev.plesio.server.maps.MapTexts.tmj;
import static dev.plesio.server.maps.MapTexts.tmx;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Tile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormatsTest {
    private static final int[] CELLS = {1, 0, 0, 0x8000_0002, 0, 0xF000_0001, 0, 0, 0, 0, 0x8000_0000, 3};
    private static final String CSV = "1,0,0,2147483650,\n0,4026531841,0,0,\n0,0,2147483648,3";
    private static final String WALLS = "#..# .#.. ...#";
    private static final String GRID = "type octile\nheight 3\nwidth 4\nmap\n@.GT\nSW..\n...O\n";

    private MapTexts mapTexts;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        mapTexts = new MapTexts(folder);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "zlib", "gzip", "zstd"})
    void base64ReadsWithEveryCompression(String compression) throws Exception {
        String data = Base64.getEncoder().encodeToString(compress(compression));
        String xml = "<layer name='collision' width='4' height='3'><data encoding='base64' compression='" + compression
                + "'>\n  " + data + "\n </data></layer>";
        String json = "{'data':'" + data.replace("/", "\\/") + "','compression':'" + compression
                + "','encoding':'base64','height':3,'name':'collision','type':'tilelayer','width':4}";

        assertThat(mapTexts.draw(tmx(TILESET + xml))).isEqualTo(WALLS);
        assertThat(mapTexts.draw(tmj(json, "{'firstgid':1}"))).isEqualTo(WALLS);
    }

    @Test
    void csvAndJsonNumbersLoseTheirFlipBits() throws Exception {
        String json = "{'data':[" + CSV + "],'height':3,'name':'collision','type':'tilelayer','width':4}";

        assertThat(mapTexts.draw(tmx(TILESET + layer("collision", CSV)))).isEqualTo(WALLS);
        assertThat(mapTexts.draw(tmj(json, "{'firstgid':1}"))).isEqualTo(WALLS);
    }

    @Test
    void jsonCellsMayBeWrittenWithAPoint() throws Exception {
        String json = "{'data':[" + CSV.replace(",", ".0,") + "],'name':'collision','type':'tilelayer'}";

        assertThat(mapTexts.draw(tmj(json, ""))).isEqualTo(WALLS);
    }

    @Test
    void tileElementWithoutGidIsEmpty() throws Exception {
        String tiles = "\n <tile gid='1'/>\n <tile/>\n <tile gid='0'/>".repeat(4);

        assertThat(mapTexts.draw(
                        tmx("<layer name='collision' width='4' height='3'><data>" + tiles + "</data></layer>")))
                .isEqualTo("#..# ..#. .#..");
    }

    @Test
    void infiniteMapCoversItsChunksAndCollisionObjects() throws Exception {
        WorldMap map = mapTexts.read(tmx("<layer name='collision'><data encoding='csv'>"
                        + "<chunk x='-2' y='-1' width='2' height='2'>1,0,0,1</chunk></data></layer>"
                        + objects("collision", "<object x='30' y='10' width='20' height='10'/>"))
                .replace("<map", "<map infinite='1'"));

        assertThat(drawing(map)).isEqualTo("#...... .#..... .....##");
        assertThat(map.blockedTiles()).startsWith(new Tile(-2, -1), new Tile(-1, 0));
        assertThat(map.header().size()).isEqualTo("4 x 3");
    }

    @Test
    void jsonChunksReadInsideGroups() throws Exception {
        String group =
                "{'layers':[{'chunks':[{'data':[0,1],'height':1,'width':2,'x':-16,'y':32}],'name':'Collisions','type':'tilelayer'}],'type':'group'}";

        assertThat(mapTexts.read(tmj(group, "").replace("'version'", "'infinite':true,'version'"))
                        .blockedTiles())
                .containsExactly(new Tile(-15, 32));
    }

    @Test
    void emptyInfiniteMapHasTheSizeOfItsHeader() throws Exception {
        String map = tmx("<layer name='ground'><data encoding='csv'/></layer>").replace("<map", "<map infinite='1'");

        assertThat(mapTexts.draw(map)).isEqualTo(".... .... ....");
    }

    @Test
    void templatesAreFoundRelativeToTheFileThatNamesThem() throws Exception {
        mapTexts.save("tile sets/parts/box.tj", "{'object':{'width':5,'height':5},'type':'template'}");
        mapTexts.save(
                "tile sets/a.tsx",
                "<tileset><tile id='1'><objectgroup><object template='parts/box.tj'/></objectgroup></tile></tileset>");

        assertThat(mapTexts.draw(tmx("<tileset firstgid='1' source='tile sets\\a.tsx'/>" + layer("ground", CSV))))
                .isEqualTo("...# .... ....");
    }

    @Test
    void objectOverridesItsTemplate() throws Exception {
        mapTexts.save("wall.tx", "<template><object type='collision' width='10' height='10'/></template>");
        String objects =
                "{'type':'objectgroup','objects':[{'template':'wall.tx','x':0,'y':0},{'template':'wall.tx','x':10,'y':20,'width':30}]}";

        assertThat(mapTexts.draw(tmj(objects, ""))).isEqualTo("#... .... .###");
    }

    @Test
    void jsonFromBeforeTiledOnePointTwoKeysTilesById() throws Exception {
        String tileset = "{'firstgid':1,'tileproperties':{'0':{'collides':true},'1':{'collides':false}},"
                + "'tiles':{'0':{'terrain':[0,0,0,0]},'2':{'objectgroup':{'objects':[{'width':4,'height':4}]}}}}";
        String layer = "{'data':[" + CSV + "],'height':3,'properties':{'data':'x'},'type':'tilelayer','width':4}";

        assertThat(mapTexts.draw(tmj(layer, tileset).replace("'type':'map',", "")))
                .isEqualTo("#... .#.. ...#");
    }

    @Test
    void movingAiGridOpensOnlyGroundAndSwamp() throws Exception {
        WorldMap map = mapTexts.read(GRID);

        assertThat(drawing(map)).isEqualTo(WALLS);
        assertThat(map.conventions()).containsExactly(Convention.MOVINGAI);
    }

    @Test
    void movingAiHeaderReadsInAnyCaseAndOrder() throws Exception {
        assertThat(mapTexts.draw("Type Octile\nWIDTH\t4 \nHeight 3\nMAP\n@.GT \nSW..\n...O"))
                .isEqualTo(WALLS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void byteOrderMarkAndWindowsLinesChangeNothing(String charset) throws Exception {
        String xml = "<?xml version='1.0' encoding='UTF-8'?>\n" + tmx(layer("collision", CSV));
        String json = tmj("{'data':[" + CSV + "],'name':'collision','type':'tilelayer'}", "");
        for (String text : List.of(xml, json, GRID)) {
            String saved = "\uFEFF" + (text + "\n\n").replace("\n", "\r\n").replace('\'', '"');
            Path file = Files.write(mapTexts.save("windows", ""), saved.getBytes(Charset.forName(charset)));

            assertThat(drawing(MapReader.read(file, MapOptions.DEFAULTS))).isEqualTo(WALLS);
        }
    }

    @Test
    void codePageIsRefusedOnlyInAValueThatIsUsed() throws Exception {
        String commented = "<!-- Café -->" + tmx(layer("collision", CSV));
        String named = tmx(objects("places", "<object name='Café'/>"));
        Path harmless = Files.write(mapTexts.save("commented", ""), commented.getBytes(ISO_8859_1));
        Path damaged = Files.write(mapTexts.save("named", ""), named.getBytes(ISO_8859_1));

        assertThat(drawing(MapReader.read(harmless, MapOptions.DEFAULTS))).isEqualTo(WALLS);
        assertThatThrownBy(() -> MapReader.read(damaged, MapOptions.DEFAULTS))
                .isInstanceOf(MapException.class)
                .hasMessageContainingAll("the name \"Caf", "save the file as UTF-8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"utf-16", "ISO-8859-1", "unknown"})
    void wronglyDeclaredEncodingIsIgnored(String declared) throws Exception {
        String xml = "<?xml version='1.0' encoding='" + declared + "'?>" + tmx(objects("a", "<object name='Café'/>"));
        Path file = mapTexts.save("converted", xml);

        assertThat(MapReader.read(file, MapOptions.DEFAULTS).places())
                .extracting(Place::name)
                .containsExactly("Café");
    }

    @Test
    @Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void doctypeAndItsEntitiesAreNeverFetched() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
            String url = "http://127.0.0.1:" + server.getLocalPort() + "/map.dtd";
            String map = tmx(layer("collision", CSV));

            assertThat(mapTexts.draw("<!DOCTYPE map SYSTEM '" + url + "'>" + map))
                    .isEqualTo(WALLS);
            assertThat(mapTexts.draw("<!DOCTYPE map [<!ENTITY % p SYSTEM '" + url + "'> %p;]>" + map))
                    .isEqualTo(WALLS);
            assertThatThrownBy(() -> mapTexts.read("<!DOCTYPE map [<!ENTITY e SYSTEM '" + url + "'>]>" + tmx("&e;")))
                    .isInstanceOf(MapException.class);
            server.setSoTimeout(1);
            assertThatThrownBy(server::accept).isInstanceOf(SocketTimeoutException.class);
        }
    }

    private static byte[] compress(String compression) throws IOException {
        ByteBuffer cells = ByteBuffer.allocate(CELLS.length * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        cells.asIntBuffer().put(CELLS);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = switch (compression) {
            case "zlib" -> new DeflaterOutputStream(bytes);
            case "gzip" -> new GZIPOutputStream(bytes);
            default -> bytes;
        }) {
            out.write(compression.equals("zstd") ? Zstd.compress(cells.array()) : cells.array());
        }
        return bytes.toByteArray();
    }
}
