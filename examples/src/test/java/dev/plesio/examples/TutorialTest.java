package dev.plesio.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.client.bot.BotScript;
import dev.plesio.server.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TutorialTest {
    private static final Path ROOT = Path.of(System.getProperty("plesio.root"));
    private static final Path PROJECT = ROOT.resolve("examples/tutorial");
    private static final String VERSION = System.getProperty("plesio.version");
    private static final List<String> SDK = List.of("protocol", "client", "game-api", "zone-server", "testkit");

    private static final Pattern BLOCK = Pattern.compile("([^\n]*)\n\n```(\\w*)\n(.*?)```", Pattern.DOTALL);
    private static final Pattern CREATE = Pattern.compile(".*`([^`]+)`:");
    private static final Pattern EXTEND = Pattern.compile(".* at the end of `(\\w+)` in `([^`]+)`:");

    @Test
    void pageMakesExactlyTheExamplesFiles() throws IOException {
        Map<String, String> files = new HashMap<>();
        try (Stream<Path> sources = Files.walk(PROJECT.resolve("src"))) {
            for (Path file : Stream.concat(Stream.of(PROJECT.resolve("pom.xml")), sources.filter(Files::isRegularFile))
                    .toList()) {
                files.put(PROJECT.relativize(file).toString(), Files.readString(file));
            }
        }

        assertThat(filesOfThePage()).containsExactlyInAnyOrderEntriesOf(files);
    }

    @Test
    void readersProjectPassesItsTestsAndTheServerTakesItsJar(@TempDir Path folder) throws Exception {
        Path project = folder.resolve("meadow");
        for (Map.Entry<String, String> file : filesOfThePage().entrySet()) {
            Files.createDirectories(project.resolve(file.getKey()).getParent());
            Files.writeString(project.resolve(file.getKey()), file.getValue());
        }
        Path log = folder.resolve("maven.log");
        String maven = Path.of(System.getProperty("plesio.maven"), "bin", "mvn").toString();
        ProcessBuilder build = new ProcessBuilder(
                        maven, "--batch-mode", "-Dmaven.repo.local=" + repositoryWithSdk(folder), "package")
                .directory(project.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        // A short run is quicker without the optimising compiler.
        build.environment().put("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1");

        int status = build.start().waitFor();
        unlink(folder);

        assertThat(Files.readString(log)).contains("Tests run: 3, Failures: 0, Errors: 0, Skipped: 0");
        assertThat(status).as(Files.readString(log)).isZero();
        List<String> game = List.of("game=" + project.resolve("target/meadow.jar"));
        assertThat(Settings.readWorld(null, game).game().name()).isEqualTo("meadow");
        assertThat(Settings.readGame(null, game).provided(BotScript.class)).hasSize(1);
    }

    /** Does as a reader would. Any block but a shell's is a whole file, or goes at the end of a method. */
    private static Map<String, String> filesOfThePage() throws IOException {
        Map<String, String> files = new HashMap<>();
        String page = Files.readString(ROOT.resolve("docs/tutorial.md"));
        Matcher block = BLOCK.matcher(page);
        int blocks = 0;
        for (; block.find(); blocks++) {
            if (block.group(2).equals("sh")) {
                continue;
            }
            Matcher extend = EXTEND.matcher(block.group(1));
            Matcher create = CREATE.matcher(block.group(1));
            if (extend.matches()) {
                String old = files.get(extend.group(2));
                int end = old.indexOf("    }\n", old.indexOf(" " + extend.group(1) + "("));
                files.put(
                        extend.group(2), old.substring(0, end) + block.group(3).indent(8) + old.substring(end));
            } else {
                assertThat(create.matches())
                        .as("a file is named in: %s", block.group(1))
                        .isTrue();
                files.put(create.group(1), block.group(3));
            }
        }
        assertThat(page.lines().filter(line -> line.contains("```"))).hasSize(2 * blocks);
        return files;
    }

    /**
     * What {@code plesio sdk} leaves behind, but from this build's classes. Other libraries are links into the user's own
     * repository, which so never gets a Plesio that could be taken for that of another checkout.
     */
    private static Path repositoryWithSdk(Path folder) throws IOException {
        Path usual = Path.of(System.getProperty("plesio.repository"));
        Path repository = folder.resolve("repository");
        linkAllBut("dev", usual, repository);
        linkAllBut("plesio", usual.resolve("dev"), repository.resolve("dev"));
        Files.copy(ROOT.resolve("pom.xml"), artifact(repository, "plesio", "pom"));
        for (String module : SDK) {
            Files.copy(ROOT.resolve(module + "/pom.xml"), artifact(repository, "plesio-" + module, "pom"));
            String jar = artifact(repository, "plesio-" + module, "jar").toString();
            String classes = ROOT.resolve(module + "/target/classes").toString();
            assertThat(ToolProvider.findFirst("jar")
                            .orElseThrow()
                            .run(System.out, System.err, "cf0", jar, "-C", classes, "."))
                    .isZero();
        }
        return repository;
    }

    private static void linkAllBut(String name, Path from, Path to) throws IOException {
        Files.createDirectories(to);
        try (Stream<Path> entries = Files.isDirectory(from) ? Files.list(from) : Stream.empty()) {
            for (Path entry : entries.filter(one -> !one.endsWith(name)).toList()) {
                Files.createSymbolicLink(to.resolve(entry.getFileName()), entry);
            }
        }
    }

    /** Or else JUnit warns of each link as it deletes the folder. */
    private static void unlink(Path folder) throws IOException {
        try (Stream<Path> entries = Files.walk(folder)) {
            for (Path link : entries.filter(Files::isSymbolicLink).toList()) {
                Files.delete(link);
            }
        }
    }

    private static Path artifact(Path repository, String name, String extension) throws IOException {
        return Files.createDirectories(repository.resolve("dev/plesio/" + name + "/" + VERSION))
                .resolve(name + "-" + VERSION + "." + extension);
    }
}
