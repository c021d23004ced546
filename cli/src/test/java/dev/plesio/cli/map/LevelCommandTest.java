package dev.plesio.cli.map;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.cli.map.MapCommandTest.Run;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LevelCommandTest {
    /** A ramp that rises 9 m over 40 m, and an island beyond it. */
    private static final String LEVEL = """
            o Ramp
            v -20 0 0
            v 20 9 0
            v 20 9 10
            v -20 0 10
            f 1 2 3 4
            o Island
            v 30 0 0
            v 40 0 0
            v 40 0 10
            v 30 0 10
            f 5 6 7 8
            o Spawn
            v 35 1 5
            """;

    @TempDir
    Path folder;

    @BeforeEach
    void saveLevel() throws IOException {
        Files.writeString(folder.resolve("ramp.obj"), LEVEL);
    }

    @Test
    void describesALevelAndFindsARouteInMetres() throws IOException {
        JsonNode report = map("--route=-16,5,0.9:16,5,8.1", "--json").json();

        assertThat(report.get("triangles").asInt()).isEqualTo(4);
        assertThat(report.get("high_m")).hasToString("[40.0,10.0,9.0]");
        assertThat(report.get("route_length").asDouble()).isCloseTo(32.8, within(0.01));
        assertThat(map().out()).contains("60 x 10 x 9 m", "Spawn at 35,5,1, a spawn point");
    }

    @Test
    void drawsTheRouteOverTheLevel() throws IOException {
        Path png = folder.resolve("ramp.png");
        map("--route=-16,5,0.9:16,5,8.1", "--png", png.toString());

        BufferedImage picture = ImageIO.read(png.toFile());
        assertThat(picture.getRGB(picture.getWidth() / 4, picture.getHeight() / 2))
                .isEqualTo(0xFFE0432F);
        assertThat(picture.getRGB(picture.getWidth() * 3 / 4, picture.getHeight() / 2))
                .as("the gap")
                .isZero();
    }

    @Test
    void saysWhyThereIsNoRoute() {
        assertThat(map("--route=0,5,4.5:35,5,0")).satisfies(run -> {
            assertThat(run.status()).isEqualTo(1);
            assertThat(run.err()).contains("no walk without a jump");
        });
        assertThat(map("--route=0,5,40:35,5,0").err()).contains("the highest surface there is at 4.5 m");
        assertThat(map("--route=1,2:3,4").err()).contains("with height last");
    }

    private Run map(String... arguments) {
        Stream<String> first = Stream.of(folder.resolve("ramp.obj").toString(), "--set=world.cache=none");
        return MapCommandTest.map(Stream.concat(first, Stream.of(arguments)).toArray(String[]::new));
    }
}
