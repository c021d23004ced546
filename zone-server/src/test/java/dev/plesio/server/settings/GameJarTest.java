package dev.plesio.server.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.server.game.Gameplay;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each test compiles a game and packs it into a jar, as a studio does. */
class GameJarTest {
    private static final String SERVICE = "META-INF/services/dev.plesio.game.Game";
    private static final String HERO = "rules.players(dev.plesio.server.game.Samples.Hero.class);";

    @TempDir
    Path folder;

    @Test
    void gameLoadsFromAPathWithSpaces() throws IOException, SettingsException {
        Path jar = jar("my games #1/Tower Defence.JAR", "studio.Tower", "", HERO);

        Gameplay game = load(jar);

        assertThat(game.name()).isEqualTo("tower");
        assertThat(game.catalogue().route("sample.v1.Knock")).isPresent();
    }

    @Test
    void relativePathInAFileCountsFromThatFile() throws IOException, SettingsException {
        jar("lib/tower.jar", "studio.Tower", "", HERO);
        Path file = Files.createDirectory(folder.resolve("conf")).resolve("node.conf");
        Files.writeString(file, "plesio { game = \"../lib/tower.jar\", world.size = 64 }");

        assertThat(Settings.read(file, List.of()).rules().game().name()).isEqualTo("tower");
    }

    @Test
    void classInTheJarIsPreferredToTheServersOfTheSameName() throws IOException, SettingsException {
        Path jar = jar("copy.jar", Namesake.class.getName(), "", HERO);

        assertThat(load(jar).catalogue().kinds()).hasSize(1);
    }

    @Test
    void missingFileAndFileThatIsNoJarAreNamed() throws IOException {
        Path missing = folder.resolve("missing.jar");
        Path text = Files.writeString(folder.resolve("text.jar"), "not a jar");

        assertRefused(missing, missing + " is not a file");
        assertRefused(text, "cannot load the game " + text);
        assertRefused(folder.resolve("tower.zip"), "Give a file that ends in .jar, or one of: none");
    }

    @Test
    void jarMustNameOneGameThatItHas() throws IOException {
        assertRefused(pack("none.jar", Map.of()), "must name one class in META-INF/services/dev.plesio.game.Game");
        assertRefused(pack("typo.jar", Map.of(SERVICE, bytes("studio.Towr"))), "studio.Towr not found");
        assertRefused(pack("other.jar", Map.of(SERVICE, bytes("dev.plesio.game.Address"))), "not a subtype");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            public Tower() { throw new IllegalStateException("no loot"); } | ''  | failed to start: java.lang.IllegalStateException: no loot
            static final int N = Integer.parseInt("x");                    | ''  | failed to start: java.lang.NumberFormatException
            private Tower() {}                                             | ''  | public no-arg constructor
            '' | throw new RuntimeException("no loot", new Exception("why"));    | failed to start: java.lang.RuntimeException: no loot
            '' | throw new AssertionError("no loot");                            | failed to start: java.lang.AssertionError: no loot
            '' | rules.players(dev.plesio.server.game.Samples.Braggart.class);   | the game tower is defined wrongly: sample.v1.Purse.coins
            """)
    void gameThatCannotStartStopsTheNodeWithTheCause(String member, String definition, String complaint)
            throws IOException {
        assertRefused(jar("tower.jar", "studio.Tower", member, definition), complaint);
    }

    private static void assertRefused(Path jar, String complaint) {
        assertThatThrownBy(() -> load(jar))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining(complaint);
    }

    private static Gameplay load(Path jar) throws SettingsException {
        return Settings.read(null, List.of("game=" + jar, "world.size=64"))
                .rules()
                .game();
    }

    private Path jar(String name, String game, String member, String definition) throws IOException {
        int dot = game.lastIndexOf('.');
        String simple = game.substring(dot + 1);
        Path source = Files.writeString(
                folder.resolve(simple + ".java"), """
                package %s;
                public final class %s implements dev.plesio.game.Game {
                    %s
                    public void define(dev.plesio.game.Rules rules) { %s }
                }
                """.formatted(game.substring(0, dot), simple, member, definition));
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-d", folder.toString(), source.toString());
        assertThat(status).isZero();
        String entry = game.replace('.', '/') + ".class";
        return pack(name, Map.of(SERVICE, bytes(game), entry, Files.readAllBytes(folder.resolve(entry))));
    }

    private Path pack(String name, Map<String, byte[]> entries) throws IOException {
        Path jar = folder.resolve(name);
        Files.createDirectories(jar.getParent());
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                out.putNextEntry(new JarEntry(entry.getKey()));
                out.write(entry.getValue());
            }
        }
        return jar;
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
