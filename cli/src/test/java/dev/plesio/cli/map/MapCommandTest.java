package dev.plesio.cli.map;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.plesio.cli.Main;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MapCommandTest {
    private static final String MAP = """
            {"type": "map", "infinite": true, "width": 8, "height": 8, "tilewidth": 10, "tileheight": 10,
             "tilesets": [{"firstgid": 1}],
             "layers": [
              {"type": "tilelayer", "name": "collision", "chunks": [{"x": -2, "y": -1, "width": 3, "height": 3,
               "data": [0, 1, 0,  0, 2, 0,  0, 0, 0]}]},
              {"type": "tilelayer", "name": "Deep water", "chunks": [{"x": -1, "y": 1, "width": 1, "height": 1,
               "data": [2]}]},
              {"type": "objectgroup", "objects": [{"name": "Gate\\u001b[2J", "type": "spawn", "x": 5, "y": 15}]}]}
            """;

    record Run(int status, String out, String err) {
        JsonNode json() throws IOException {
            return new ObjectMapper()
                    .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readTree(out);
        }
    }

    @TempDir
    Path folder;

    private String file;

    @BeforeEach
    void saveMap() throws IOException {
        file = Files.writeString(folder.resolve("pass.tmj"), MAP).toString();
    }

    @Test
    void summaryGivesSizeConventionsAndPlacesAsPlainText() {
        Run run = map(file);

        assertThat(run.status).isZero();
        assertThat(run.out)
                .contains(
                        "8 x 8 tiles",
                        "-2,-1 to 0,1",
                        "2 tiles (22.2%)",
                        "Conventions  layer",
                        "Gate\\u001b[2J [spawn] at tile 0,1, a spawn point")
                .doesNotContain("\033");
    }

    @Test
    void withoutAFileItDescribesTheDemosMap() {
        assertThat(map().out).contains("512 x 512", "Saltmere [town]");
    }

    @Test
    void blockedPrintsNothingButTheTiles() {
        assertThat(map(file, "--blocked", "--route", "-2,-1:0,-1").out).isEqualTo("-1,-1\n-1,0\n");
        assertThat(map(file, "--blocked", "--first-tile-walkable").out).isEqualTo("-1,0\n");
    }

    @Test
    void jsonIsOneObjectWithAllThatWasAskedFor() throws IOException {
        JsonNode report =
                map(file, "--json", "--blocked", "--set", "world.tile-size=0.5").json();

        assertThat(Stream.of("width", "height", "blocked_tiles", "conventions", "blocked", "warnings")
                        .map(key -> report.get(key).toString()))
                .containsExactly("8", "8", "2", "[\"layer\"]", "[[-1,-1],[-1,0]]", "[]");
        assertThat(report.at("/places/0/y_m").asDouble()).isEqualTo(0.75);
        assertThat(report.at("/places/0/spawn").asBoolean()).isTrue();
        assertThat(report.has("route_length")).isFalse();
    }

    @Test
    void propertiesAreShownUnderTheirPlace() throws IOException {
        String den = Files.writeString(folder.resolve("den.tmx"), """
                <map width="2" height="2" tilewidth="10" tileheight="10"><objectgroup><object type="den">
                <properties><property name="sign">Keep
                out</property></properties></object></objectgroup></map>""").toString();

        assertThat(map(den).out.lines()).containsSequence("  (no name) [den] at tile 0,0", "    sign = Keep\\u000aout");
        assertThat(map(den, "--json").json().at("/places/0/properties/sign").asText())
                .isEqualTo("Keep\nout");
    }

    @Test
    void routeGoesAroundCornersAndTakesNegativeTiles() throws IOException {
        JsonNode report = map(file, "--json", "--route", "-2,-1:0,-1").json();

        assertThat(report.get("route_length").asDouble()).isCloseTo(6, within(1e-9));
        assertThat(map(file, "--route", "-2,-1:0,-1").out).contains("6 tiles long");
    }

    @Test
    void noRouteFailsWithANullLength() throws IOException {
        Run run = map(file, "--json", "--route", "-2,-1:0,-1", "--set", "world.collision-layers=[deep water]");

        assertThat(run.status).isEqualTo(1);
        assertThat(run.json().get("route_length").isNull()).isTrue();
        assertThat(run.err).contains("no route");
    }

    @Test
    void warningsGoToStandardError() {
        Run run = map(file, "--blocked", "--set", "world.collision-layers=[lava]");

        assertThat(run.status).isZero();
        assertThat(run.err).contains("warning", "\"lava\"");
        assertThat(run.out).doesNotContain("lava");
    }

    @Test
    void pictureTellsWallsGroundRouteAndSpawnApart() throws IOException {
        Path png = folder.resolve("pass.png");
        map(file, "--png", png.toString(), "--route", "-2,-1:-2,1");

        BufferedImage image = ImageIO.read(png.toFile());
        assertThat(image.getWidth()).isEqualTo(3 * 32);
        assertThat(List.of(image.getRGB(16, 16), image.getRGB(48, 16), image.getRGB(80, 16), image.getRGB(80, 80)))
                .doesNotHaveDuplicates();
        assertThat(image.getRGB(48, 48)).isEqualTo(image.getRGB(48, 16));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --route | -1,0:0,0                 | start -1,0 is a blocked tile
            --route | 0,0:1,0                  | end 1,0 is off the map
            --route | 0,0                      | --route takes two tiles
            --set   | world.colision-layers=[] | there is no setting world.colision-layers
            --set   | world.tile-size=0        | world.tile-size must be
            --png   | no/such/folder.png       | cannot write the picture
            """)
    void badInputGetsStatusTwoAndItsCause(String option, String value, String cause) {
        Run run = map(file, "--json", option, value);

        assertThat(run.status).isEqualTo(2);
        assertThat(run.err).contains(cause).hasLineCount(1);
        assertThat(run.out).isEmpty();
    }

    @Test
    void hexagonalMapIsDescribedInTheEditorsTiles() throws IOException {
        String hexes = Files.writeString(folder.resolve("hexes.tmx"), """
                <map orientation="hexagonal" tilewidth="32" tileheight="32" hexsidelength="16" width="6" height="4">
                <layer name="collision"><data encoding="csv">1,1,1,1,1,1, 1,0,0,1,1,1, 1,1,1,0,0,1, 1,1,1,1,1,1</data></layer>
                <objectgroup><object name="pit" x="96" y="56"><polygon points="0,0 32,0 16,16"/></object></objectgroup>
                </map>""").toString();

        JsonNode report = map(hexes, "--json", "--route", "1,1:4,2").json();

        assertThat(report.get("route").toString()).isEqualTo("[[1,1],[2,1],[3,2],[4,2]]");
        assertThat(report.get("route_length").asDouble()).isBetween(2.6, 3.0);
        assertThat(report.get("blocked_tiles").asInt()).isEqualTo(20);
        assertThat(report.at("/places/0/outline_m").toString()).isEqualTo("[[3.0,1.75],[4.0,1.75],[3.5,2.25]]");
        assertThat(map(hexes).out).contains("6 x 4 tiles of 1 m", "0,0 to 5,3", "cells of 0.25 m", "pit at tile 3,2");
    }

    @Test
    void missingMapIsNamed() {
        Run run = map(folder.resolve("gone.tmx").toString());

        assertThat(run.status).isEqualTo(2);
        assertThat(run.err).contains("gone.tmx: no such file");
    }

    static Run map(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Stream.concat(Stream.of("map"), Stream.of(arguments)).toArray(String[]::new));
        return new Run(status, out.toString(), err.toString());
    }
}
