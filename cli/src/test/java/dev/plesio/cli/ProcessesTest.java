package dev.plesio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What scripts rely on: the two streams, the exit status, and that nothing is left running. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "sends POSIX signals")
class ProcessesTest {
    private static final String ANY_PORTS = " --port=0 --admin-port=0 --cluster-port=0";
    private static final String SMALL_DEMO = "demo --bots=4 --ramp=100ms --set=world.size=256 --json" + ANY_PORTS;

    @TempDir
    Path folder;

    @Test
    void demoPrintsOneJsonObjectAndNothingElse() throws Exception {
        try (Child demo = new Child(folder, SMALL_DEMO + " --duration=2s")) {
            assertReports(demo);
            assertThat(demo.json().path("nodes").asInt()).isBetween(1, 2);
            assertThat(demo.err()).contains("Play at ws://127.0.0.1:");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"INT", "TERM"})
    void signalledDemoReportsAndStopsItsNode(String signal) throws Exception {
        try (Child demo = new Child(folder, SMALL_DEMO + " --nodes=1")) {
            demo.runUntil("all bots are in", () -> demo.err().contains("4/4 bots"));
            assertThat(demo.findNodes()).hasSize(1);

            demo.signal(signal);

            assertReports(demo);
            demo.awaitEndOfNodes();
        }
    }

    @Test
    void noNodeOutlivesAKilledDemo() throws Exception {
        try (Child demo = new Child(folder, SMALL_DEMO)) {
            demo.runUntil("the cluster is up", () -> demo.err().contains("Play at"));
            assertThat(demo.findNodes()).hasSize(2);

            demo.signal("KILL");

            demo.awaitEndOfNodes();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"INT", "TERM"})
    void signalledServerExitsWithSuccess(String signal) throws Exception {
        try (Child server = new Child(folder, "server --game=none --json" + ANY_PORTS)) {
            server.runUntil("it is ready", () -> server.out().endsWith("\n"));

            server.signal(signal);

            assertThat(server.exitStatus()).isZero();
            assertThat(server.json().fieldNames())
                    .toIterable()
                    .containsExactly("play_url", "admin_url", "cluster_address");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "serve,Unmatched argument",
        "demo --duration=soon,--duration",
        "demo --nodes=0,--nodes must be",
        "demo --map=no-such.tmx,no-such.tmx",
        "server --set=world.max-sped=8,there is no setting world.max-sped",
        "server --config=no-such.conf,no-such.conf"
    })
    void badInputExitsWithTwoAndItsCause(String words, String cause) throws IOException {
        assertRefused(words + ANY_PORTS + " --json", cause);
    }

    @Test
    void demoSaysWhichChosenPortIsTaken() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            assertRefused(
                    "demo --game=none --admin-port=0 --cluster-port=0 --port=" + taken.getLocalPort(),
                    "cannot listen on 127.0.0.1:" + taken.getLocalPort());
        }
    }

    /** A busy machine may fail the bots' checks, so the exit status need only agree with the report. */
    private static void assertReports(Child demo) throws IOException {
        int status = demo.exitStatus();
        JsonNode report = demo.json();
        assertThat(report.get("connected").asInt()).isEqualTo(4);
        assertThat(status).isEqualTo(report.get("passed").asBoolean() ? 0 : Main.FAILED);
    }

    private void assertRefused(String words, String cause) throws IOException {
        try (Child child = new Child(folder, words)) {
            assertThat(child.exitStatus()).isEqualTo(Main.BAD_INPUT);
            assertThat(child.err()).contains("plesio: ", cause).doesNotContain("Exception");
            assertThat(child.out()).isEmpty();
        }
    }
}
