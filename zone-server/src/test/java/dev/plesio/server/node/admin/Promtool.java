package dev.plesio.server.node.admin;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Prometheus's own checker. Without it a test is skipped, except in CI. */
final class Promtool {
    record Finding(int status, String output) {}

    private Promtool() {}

    /** Checks {@code metrics} or {@code rules}. */
    static Finding check(String what, String text) throws IOException, InterruptedException {
        Process process;
        try {
            process = new ProcessBuilder(
                            what.equals("rules")
                                    ? List.of("promtool", "check", what, "/dev/stdin")
                                    : List.of("promtool", "check", what))
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException absent) {
            assumeTrue(System.getenv("CI") != null, "needs promtool (on Debian: apt install prometheus)");
            throw absent;
        }
        try (OutputStream in = process.getOutputStream()) {
            in.write(text.getBytes(StandardCharsets.UTF_8));
        }
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return new Finding(process.waitFor(), output);
    }
}
