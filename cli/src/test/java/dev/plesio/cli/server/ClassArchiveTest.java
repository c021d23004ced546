package dev.plesio.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher of the distribution, on an install whose only command says its version and whether it had an archive. */
class ClassArchiveTest {
    private static final Path ROOT = Path.of(System.getProperty("plesio.root"));

    private static final String MAIN = """
            package dev.plesio.cli;
            import dev.plesio.cli.server.ClassArchive;
            public class Main {
                public static void main(String[] args) {
                    ClassArchive.openClassList();
                    if (args.length == 1) ClassArchive.update();
                    boolean archived = System.getProperty("java.vm.info").contains("sharing")
                            && System.getProperty("launcher.archive") != null
                            && System.getProperty("launcher.classes") == null;
                    System.out.print("%s " + (archived ? "archived" : "plain"));
                }
            }
            """;

    @TempDir
    Path folder;

    @BeforeEach
    void install() throws IOException {
        Path lib = Files.createDirectories(folder.resolve("lib"));
        Files.copy(
                ROOT.resolve("dist/bin/plesio"),
                Files.createDirectory(folder.resolve("bin")).resolve("plesio"));
        Files.copy(ROOT.resolve("dist/start-java.sh"), lib.resolve("start-java.sh"));
        for (String name : List.of("jvm.options", "one-core.options")) {
            Files.copy(ROOT.resolve("cli/src/main/resources/dev/plesio/cli").resolve(name), lib.resolve(name));
        }
        Path server = Files.createDirectories(folder.resolve("classes/dev/plesio/cli/server"));
        try (InputStream real = ClassArchive.class.getResourceAsStream("ClassArchive.class")) {
            Files.copy(real, server.resolve("ClassArchive.class"));
        }
        Path manifest = Files.writeString(folder.resolve("manifest"), "Class-Path: lib/cli.jar\n");
        run("jar", "-c", "-f", folder + "/plesio.jar", "-m", manifest.toString());
        build("one");
    }

    @Test
    void nodesThatStartTogetherMakeOneArchiveWhichTheNextUses() throws Exception {
        for (Process node : List.of(start("server"), start("server"), start("server"))) {
            assertThat(outputOf(node)).startsWith("one");
        }
        awaitArchive();

        assertThat(outputOf(start("server"))).isEqualTo("one archived");
    }

    /** A jar from a tar file keeps its time, so the launcher cannot tell that it is new. */
    @Test
    void replacedJarRunsItsOwnCodeAndIsArchivedAnew() throws Exception {
        outputOf(start("server"));
        awaitArchive();
        build("second");
        Files.setLastModifiedTime(folder.resolve("lib/cli.jar"), FileTime.fromMillis(1_000_000));
        Files.setLastModifiedTime(folder.resolve("lib"), FileTime.fromMillis(1_000_000));

        assertThat(outputOf(start("server"))).isEqualTo("second plain");
        assertThat(outputOf(start("server"))).isEqualTo("second plain");
        awaitArchive();
        assertThat(outputOf(start("server"))).isEqualTo("second archived");
    }

    @Test
    void nodeThatIsNeverReadyLeavesNoFile() throws Exception {
        assertThat(outputOf(start("server", "--help"))).isEqualTo("one plain");

        assertThat(folder.resolve("cache/plesio/classes")).isEmptyDirectory();
    }

    @Test
    void nodeStartsWithoutACacheFolder() throws Exception {
        Files.createFile(folder.resolve("cache"));

        assertThat(outputOf(start("server"))).isEqualTo("one plain");
    }

    private void build(String version) throws IOException {
        Path source = Files.writeString(folder.resolve("Main.java"), MAIN.formatted(version));
        String classes = folder + "/classes";
        run("javac", "-cp", classes, "-d", classes, source.toString());
        run("jar", "-c", "-f", folder + "/lib/cli.jar", "-C", classes, ".");
    }

    private static void run(String tool, String... arguments) {
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }

    private Process start(String... arguments) throws IOException {
        ProcessBuilder launcher = new ProcessBuilder("sh", folder + "/bin/plesio").redirectErrorStream(true);
        launcher.command().addAll(List.of(arguments));
        launcher.environment().keySet().retainAll(List.of("PATH"));
        launcher.environment().put("JAVA_HOME", System.getProperty("java.home"));
        launcher.environment().put("JAVA_OPTS", "-Xmx64m -Xlog:cds*=off:stderr");
        launcher.environment().put("XDG_CACHE_HOME", folder + "/cache");
        return launcher.start();
    }

    private static String outputOf(Process node) throws IOException, InterruptedException {
        String output = new String(node.getInputStream().readAllBytes(), UTF_8);
        assertThat(node.waitFor()).as(output).isZero();
        return output;
    }

    private void awaitArchive() {
        await().atMost(Duration.ofMinutes(5))
                .untilAsserted(() -> assertThat(
                                folder.resolve("cache/plesio/classes").toFile().list())
                        .singleElement()
                        .asString()
                        .endsWith(".jsa"));
    }
}
