package dev.plesio.cli.newgame;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The module {@code examples} compiles and tests the starter's sources, and builds the tutorial with the same pom. */
class NewCommandTest {
    private static final Path EXAMPLES = Path.of(System.getProperty("plesio.root"), "examples");

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    Path parent;

    @Test
    void projectIsTheWholeStarter() throws IOException {
        Path starter = EXAMPLES.resolve("starter");

        assertThat(make("starter")).isZero();

        try (Stream<Path> sources = Files.walk(starter.resolve("src"))) {
            List<Path> files = sources.filter(Files::isRegularFile).toList();
            assertThat(files)
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(parent.resolve("starter").resolve(starter.relativize(file)))
                            .hasSameTextualContentAs(file));
        }
    }

    @Test
    void pomIsTheTutorials() {
        assertThat(make("meadow")).isZero();

        assertThat(parent.resolve("meadow/pom.xml")).hasSameTextualContentAs(EXAMPLES.resolve("tutorial/pom.xml"));
    }

    @ParameterizedTest
    @CsvSource({
        "my-game, mygame, MyGame, my-game",
        "Star Farm 2, starfarm2, StarFarm2, star-farm-2",
        "game, gamegame, GameGame, game",
        "test, testgame, TestGame, test",
        "native, nativegame, NativeGame, native",
        "kickstarter, kickstarter, Kickstarter, kickstarter"
    })
    void nameBecomesAPackageAClassAndAJar(String name, String pack, String type, String jar) {
        assertThat(make(name)).isZero();

        Path main = parent.resolve(name).resolve("src/main");
        assertThat(main.resolve("java/" + pack + "/" + type + ".java"))
                .content()
                .contains("package " + pack + ";", "class " + type + " implements Game");
        assertThat(main.resolve("resources/META-INF/services/dev.plesio.game.Game"))
                .hasContent(pack + "." + type);
        assertThat(out.toString()).contains("--game target/" + jar + ".jar");
        assertThat(parent.resolve(name).resolve("README.md"))
                .content()
                .contains("--game target/" + jar + ".jar", "main/java/" + pack + "/" + type + ".java");
    }

    @Test
    void printedFolderIsOneWordOfAShell() {
        make("it's here/my game");

        assertThat(out.toString()).contains("cd '" + parent + "/it'\\''s here/my game'\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2d", "a.b", "a;b", "x-"})
    void badNameMakesNothing(String name) {
        assertThat(make(name)).isEqualTo(Main.BAD_INPUT);

        assertThat(err.toString()).contains("starts with a letter", name);
        assertThat(parent).isEmptyDirectory();
    }

    @Test
    void folderThatExistsIsLeftAlone() throws IOException {
        Path folder = Files.createDirectory(parent.resolve("mine"));

        assertThat(make("mine")).isEqualTo(Main.BAD_INPUT);

        assertThat(err.toString()).contains("exists already");
        assertThat(folder).isEmptyDirectory();
    }

    private int make(String name) {
        return Main.commandLine()
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute("new", parent.resolve(name).toString());
    }
}
