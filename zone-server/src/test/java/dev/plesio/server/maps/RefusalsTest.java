package dev.plesio.server.maps;

import static dev.plesio.server.maps.MapTexts.layer;
import static dev.plesio.server.maps.MapTexts.objects;
import static dev.plesio.server.maps.MapTexts.tmj;
import static dev.plesio.server.maps.MapTexts.tmx;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import dev.plesio.server.maps.input.MapLimits;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Base64;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(30)
class RefusalsTest {
    private MapTexts mapTexts;

    @BeforeEach
    void useFolder(@TempDir Path folder) {
        mapTexts = new MapTexts(folder);
    }

    static Stream<Arguments> brokenMaps() {
        return Stream.of(
                Arguments.of("", "the file is empty"),
                Arguments.of("t,id,x,y", "not a map"),
                Arguments.of("<html/>", "not a Tiled map"),
                Arguments.of("{'name':'package'}", "not a Tiled map"),
                Arguments.of("<tileset/>", "this is a Tiled tileset, where a map is needed"),
                Arguments.of(tmx("<layer>"), "line 2: broken XML"),
                Arguments.of("{'layers':[\n{", "line 2: broken JSON: the file ends too early"),
                Arguments.of(tmj("", "") + "{}", "more after the closing brace"),
                Arguments.of("<!DOCTYPE map [\001]><map/>", "broken XML"),
                Arguments.of("{'layers':7}", "expected a list of layers"),
                Arguments.of(tmx("").replace("width='4'", "width='wide'"), "width must be a number, not \"wide\""),
                Arguments.of(tmx("").replace(" height='3'", ""), "this map has no height"),
                Arguments.of(tmx("").replace("tilewidth='10'", "tilewidth='0'"), "must be at least 1"),
                Arguments.of(tmx("").replace("orthogonal", "round"), "the orientation \"round\""),
                Arguments.of(tmx(layer("a", "1,2,3")), "line 2 (layer \"a\"): the tile data has 3 cells, but 4 x 3"),
                Arguments.of(tmx(layer("a", "1,".repeat(13))), "too many cells"),
                Arguments.of(tmx(layer("a", "1,-2")), "the tile id at 1,0 has \"-\""),
                Arguments.of(tmx(layer("a", "4294967296")), "is over 4294967295"),
                Arguments.of(packed("lzma", "AAAA"), "the compression \"lzma\""),
                Arguments.of(packed("zlib", "AAAAAAAA"), "the tile data is damaged"),
                Arguments.of(packed("zstd", "AAAAAAAA"), "the tile data is damaged"),
                Arguments.of(packed("gzip", "H4sI"), "cut short"),
                Arguments.of(packed("", "AA*A"), "not base64"),
                Arguments.of(tmx(objects("collision", "<object x='NaN'/>")), "x is out of range"),
                Arguments.of(tmx(objects("collision", "<object><polygon points='1,2 3'/></object>")), "must be pairs"),
                Arguments.of(
                        tmx("<tileset firstgid='1' source='gone.tsx'/>"),
                        "line 2: cannot read the tileset \"gone.tsx\": there is no file"),
                Arguments.of(tmx(objects("a", "<object template='gone.tx'/>")), "cannot read the template \"gone.tx\""),
                Arguments.of(tmx("<tileset firstgid='1' source='sketch'/>"), "a Tiled map, where a tileset is needed"),
                Arguments.of("type octile\nheight 2\nmap\n", "the header needs"),
                Arguments.of("height 2\nwidth 2\nmap\n..\n.\n", "line 5: this row has 1 tiles"),
                Arguments.of("height 2\nwidth 2\nmap\n..\n", "ends after 1 rows"),
                Arguments.of("height 1\nwidth 2\nmap\n..\n..\n", "more rows"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("brokenMaps")
    void brokenMapIsNamedWithTheCause(String text, String cause) {
        assertRefused(text, cause);
    }

    @Test
    void brokenTilesetIsNamedRatherThanItsMap() throws Exception {
        mapTexts.save("bad.tsx", "<tileset>\n\n<tile></tileset>");

        assertThatThrownBy(() -> mapTexts.read(tmx("<tileset firstgid='1' source='bad.tsx'/>")))
                .hasMessageContaining("bad.tsx, line 3: broken XML");
    }

    @Test
    void missingFileAndFolderAreToldApart() throws Exception {
        Path folder = mapTexts.save("map", "").getParent();

        assertThatThrownBy(() -> MapReader.read(folder.resolve("gone"), MapOptions.DEFAULTS))
                .hasMessageContaining("gone: no such file");
        assertThatThrownBy(() -> MapReader.read(folder, MapOptions.DEFAULTS)).hasMessageContaining("is a folder");
    }

    @Test
    void controlCharactersInAMessageAreEscaped() throws Exception {
        assertRefused(tmj("{'name':'\\u001b[2J','data':[]}", ""), "\"\\u001b[2J\"");
    }

    @Test
    void mapOverTheTileLimitIsRefused() throws Exception {
        String far =
                objects("collision", "<object width='9' height='9'/><object x='1e6' y='1e6' width='9' height='9'/>");

        assertRefused("height 4097\nwidth 4096\nmap\n", "over the limit");
        assertRefused(tmx("").replace("'4'", "'4294967296'").replace("'3'", "'4294967296'"), "over the limit");
        assertRefused(tmx(far).replace("<map", "<map infinite='1'"), "over the limit");
    }

    @Test
    void mapTooFarFromTheOriginIsRefused() throws Exception {
        String far = objects("collision", "<object x='1e9' width='9' height='9'/>");

        assertRefused(tmx(far).replace("<map", "<map infinite='1'"), "from the origin");
    }

    @Test
    void dataThatDecompressesPastItsLayerIsRefused() throws Exception {
        String zeros = Base64.getEncoder().encodeToString(Zstd.compress(new byte[16 << 20]));

        assertRefused(packed("zstd", zeros), "too many cells");
    }

    @Test
    void manyHugeLayersAreRefusedBeforeAnyIsDecoded() throws Exception {
        assertRefused(tmx("<layer width='4096' height='4096'/>".repeat(9)), "cells in all");
    }

    @Test
    void manyHugeObjectsAreRefused() throws Exception {
        String objects = objects("collision", "<object width='40960' height='40960'/>".repeat(1000));

        assertRefused(tmx(objects).replace("'4'", "'4096'").replace("'3'", "'4096'"), "too many and too large");
    }

    @Test
    void tooManyElementsOrPointsAreRefused() throws Exception {
        mapTexts.save(
                "fence.tx", "<template><object><polygon points='" + "1,2 ".repeat(10_000) + "'/></object></template>");

        assertRefused(tmx(objects("a", "<object x='1'/>".repeat(500_000))), "elements and attributes");
        assertRefused(tmx(objects("collision", "<object template='fence.tx'/>".repeat(101))), "points");
    }

    @Test
    void tooManyTilesetsOrKindsOfElementAreRefused() {
        assertRefused(tmx(numbered("<tileset firstgid='%d'/>", 4097)), "over 4096 tilesets");
        assertRefused(tmx(numbered("<kind%d/>", 1000)), "kinds of element");
        assertRefused("{" + numbered("'kind%d':1,", 1001) + "}", "kinds of element");
    }

    @Test
    void deepNestingIsRefused() throws Exception {
        assertRefused(tmx("<group>".repeat(10_000)), "nested over 64");
        assertRefused("{'layers':[".repeat(10_000), "nested over 64");
        assertRefused("{'other':" + "[".repeat(10_000), "nested over 64");
    }

    @Test
    void oversizedFileOrValueIsRefused() throws Exception {
        Path huge = mapTexts.save("huge", "<map>");
        try (RandomAccessFile file = new RandomAccessFile(huge.toFile(), "rw")) {
            file.setLength(MapLimits.MAX_BYTES + 1);
        }

        assertThatThrownBy(() -> MapReader.read(huge, MapOptions.DEFAULTS)).hasMessageContaining("may take 64 MB");
        assertRefused(tmx("<!--" + "x".repeat(9 << 20) + "-->"), "one value is over 8 MB");
    }

    private void assertRefused(String text, String cause) {
        assertThatThrownBy(() -> mapTexts.read(text))
                .isInstanceOf(MapException.class)
                .hasMessageContainingAll("sketch", cause);
    }

    private static String numbered(String pattern, int count) {
        return IntStream.rangeClosed(1, count).mapToObj(pattern::formatted).collect(Collectors.joining());
    }

    private static String packed(String compression, String base64) {
        return tmx("<layer><data encoding='base64' compression='" + compression + "'>" + base64 + "</data></layer>");
    }
}
