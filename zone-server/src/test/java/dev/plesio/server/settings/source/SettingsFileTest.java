package dev.plesio.server.settings.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.SettingsException;
import dev.plesio.server.settings.network.NetworkSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsFileTest {
    private static final String BOM = Character.toString(0xFEFF);
    private static final String CLEAN = """
            # A comment comes first.
            plesio {
              world { size = 64, max-speed = 8 m/s, free-spawn = true }
              reckoning.model = fvw
              include "more.conf"
              admin.token = "CAFÉ"
            }
            """;

    @TempDir
    Path folder;

    static Stream<Named<byte[]>> savedInManyWays() {
        return Stream.of(
                named("clean", CLEAN.getBytes(UTF_8)),
                named("byte order mark", (BOM + CLEAN).getBytes(UTF_8)),
                named("CRLF", CLEAN.replace("\n", "\r\n").getBytes(UTF_8)),
                named("CR", CLEAN.replace('\n', '\r').getBytes(UTF_8)),
                named("UTF-16LE", (BOM + CLEAN.replace("\n", "\r\n")).getBytes(UTF_16LE)),
                named("UTF-16BE", (BOM + CLEAN).getBytes(UTF_16BE)),
                named(
                        "upper case",
                        CLEAN.toUpperCase(Locale.ROOT)
                                .replace("INCLUDE \"MORE.CONF", "include \"more.conf")
                                .getBytes(UTF_8)),
                named("underscores", CLEAN.replace('-', '_').getBytes(UTF_8)));
    }

    @ParameterizedTest
    @MethodSource("savedInManyWays")
    void fileReadsTheSameHoweverItWasSaved(byte[] bytes) throws IOException, SettingsException {
        Files.writeString(folder.resolve("more.conf"), "verify.max-age = 2s");

        Settings settings = read(bytes);

        WorldInfo world = settings.worldConfig().info();
        assertThat(world.terrain().width()).isEqualTo(64);
        assertThat(world.freeSpawn()).isTrue();
        assertThat(world.rules().maxSpeed()).isEqualTo(8);
        assertThat(world.rules().model()).isEqualTo(Model.FVW);
        assertThat(world.rules().maxAgeMs()).isEqualTo(2000);
        assertThat(settings.network().adminToken()).isEqualTo("CAFÉ");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"\"C:\\maps\\town.tmx\"", "\"C:\\users\\a.tmx\"", "\"C:\\town\\new.tmx\"", "maps\\town.tmx"})
    void singleBackslashesInAPathAreNamedInOneSentence(String path) {
        assertThatThrownBy(() -> read(("\nplesio.world.map = " + path).getBytes(UTF_8)))
                .isInstanceOf(SettingsException.class)
                .hasMessageEndingWith(
                        "node.conf: 2: backslashes must be doubled, inside quotes, or be forward slashes");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            plesio.view.radios = 9                          | node.conf: 2: there is no setting view.radios
            view.radius = 9                                 | keys start with "plesio."
            plesio.view.radius = [9]                        | view.radius takes one value
            plesio.view.radius = 9,5                        | node.conf: 2
            plesio { view.radius = 9, VIEW.radius = 8 }     | view.radius is given twice
            plesio.view.radius = ${PLESIO_NO_SUCH_VARIABLE} | PLESIO_NO_SUCH_VARIABLE
            include "absent.conf"                           | absent.conf: no such settings file
            include "node.conf"                             | includes are nested
            """)
    void mistakeIsRefusedWithItsCause(String line, String message) {
        assertThatThrownBy(() -> read(("# The first line.\n" + line).getBytes(UTF_8)))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining(message);
    }

    @Test
    void otherEncodingsAreRefusedAndNotMisread() {
        assertThatThrownBy(() -> read("plesio.admin.token = café".getBytes(ISO_8859_1)))
                .hasMessageContaining("admin.token is not in UTF-8");
        assertThatThrownBy(() -> read("# No mark.".getBytes(UTF_16LE))).hasMessageContaining("byte order mark");
    }

    @Test
    void textThatLooksLikeANumberIsKeptAsWritten() throws IOException, SettingsException {
        Path file = Files.writeString(
                folder.resolve("node.conf"), "plesio { admin.token = 007, world.collision-layers = [1.10] }");

        assertThat(NetworkSettings.read(new SettingValues(file, List.of())).adminToken())
                .isEqualTo("007");
        assertThat(Settings.readMapOptions(file, List.of()).collisionLayers()).containsExactly("1.10");
    }

    @Test
    void mapIsFoundBesideTheFileAndAssignmentsWinOverIt() throws IOException, SettingsException {
        Files.writeString(folder.resolve("yard.map"), "type octile\nheight 2\nwidth 3\nmap\n...\n.@.\n");
        Path file = Files.writeString(folder.resolve("node.conf"), "plesio { world.map = yard.map, view.radius = 9 }");

        WorldInfo world =
                Settings.read(file, List.of("view.radius=7")).worldConfig().info();

        assertThat(world.terrain().width()).isEqualTo(3);
        assertThat(world.viewRadiusM()).isEqualTo(7);
    }

    private Settings read(byte[] bytes) throws IOException, SettingsException {
        return Settings.read(Files.write(folder.resolve("node.conf"), bytes), List.of());
    }
}
