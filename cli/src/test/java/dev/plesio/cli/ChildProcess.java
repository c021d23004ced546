package dev.plesio.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** The {@code plesio} command as a real process. Closing this ends it and the nodes that it started. */
public final class ChildProcess implements AutoCloseable {
    private static final Path JVM_OPTIONS =
            Path.of(System.getProperty("plesio.root"), "cli/src/main/resources/dev/plesio/cli/jvm.options");

    private final Path out;
    private final Path err;
    private final Process process;
    private final List<ProcessHandle> nodes = new ArrayList<>();

    /** @param words the arguments, with a space between each two */
    public ChildProcess(Path folder, String words, String... jvmOptions) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "@" + JVM_OPTIONS,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path")));
        command.addAll(List.of(jvmOptions));
        command.add(Main.class.getName());
        command.addAll(List.of(words.split(" ", -1)));
        out = Files.createTempFile(folder, "out", ".txt");
        err = Files.createTempFile(folder, "err", ".txt");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("PLESIO_"));
        process = builder.start();
    }

    String out() throws IOException {
        return new String(Files.readAllBytes(out), StandardCharsets.UTF_8);
    }

    public String err() throws IOException {
        return new String(Files.readAllBytes(err), StandardCharsets.UTF_8);
    }

    /** All of standard output, which must be one object and no more. */
    public JsonNode json() throws IOException {
        JsonNode json = new ObjectMapper()
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readTree(out());
        assertThat(json.isObject()).as("one object, after: %s", err()).isTrue();
        return json;
    }

    void runUntil(String what, Callable<Boolean> done) throws Exception {
        waitUntil(what, () -> done.call() || !process.isAlive());
        assertThat(done.call()).as("%s, after: %s", what, err()).isTrue();
    }

    /** The processes that it has started. They are remembered, so that closing this ends them too. */
    List<ProcessHandle> findNodes() {
        process.descendants().forEach(nodes::add);
        return List.copyOf(nodes);
    }

    void signal(String name) throws IOException, InterruptedException {
        // A shell's background jobs ignore SIGINT, and pass that on to every process that they start.
        assumeTrue(shell("kill -s " + name + " $$") != 0, "SIG" + name + " is ignored here");
        assertThat(shell("kill -s " + name + " " + process.pid())).isZero();
    }

    /** Waits for the end, which must come without a stack trace, and returns the exit status. */
    public int exitStatus() throws IOException {
        waitUntil("the process has ended", () -> !process.isAlive());
        assertThat(err()).doesNotContain("\tat ");
        return process.exitValue();
    }

    /** An orphan that has ended counts as alive until it is reaped, which a container may never do. */
    void awaitEndOfNodes() {
        waitUntil(
                "the nodes have ended",
                () -> nodes.stream()
                        .noneMatch(
                                node -> node.isAlive() && node.info().command().isPresent()));
    }

    @Override
    public void close() {
        if (process.isAlive()) {
            findNodes();
        }
        nodes.forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }

    private static int shell(String script) throws IOException, InterruptedException {
        return new ProcessBuilder("sh", "-c", script).start().waitFor();
    }

    private static void waitUntil(String what, Callable<Boolean> done) {
        await(what).pollInSameThread().atMost(Duration.ofMinutes(3)).until(done);
    }
}
