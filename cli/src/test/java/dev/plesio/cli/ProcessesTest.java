package dev.plesio.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.plesio.cli.compatibility.Baseline;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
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
        try (ChildProcess demo = new ChildProcess(folder, SMALL_DEMO + " --duration=2s")) {
            assertReports(demo);
            assertThat(demo.json().path("nodes").asInt()).isBetween(1, 2);
            assertThat(demo.err()).contains("Play at http://127.0.0.1:", "Console at http://127.0.0.1:");
            Baseline.checkKeys("demo", demo.json());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"INT", "TERM"})
    void signalledDemoReportsAndStopsItsNode(String signal) throws Exception {
        try (ChildProcess demo = new ChildProcess(folder, SMALL_DEMO + " --nodes=1")) {
            demo.runUntil("all bots are in", () -> demo.err().contains("4/4 bots"));
            assertThat(demo.findNodes()).hasSize(1);

            demo.signal(signal);

            assertReports(demo);
            demo.awaitEndOfNodes();
        }
    }

    @Test
    void botsPlayOverTlsWithTokensOfTheirOwnAndAreNamedInAJsonLog() throws Exception {
        String request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=node -keyout node.key -out node.pem"
                + " -addext subjectAltName=IP:127.0.0.1";
        Process openssl = new ProcessBuilder(request.split(" ", -1))
                .directory(folder.toFile())
                .start();
        assertThat(openssl.waitFor()).isZero();
        String guards = " --set=gateway.tls.certificate=node.pem --set=gateway.tls.key=node.key --set=login.key="
                + "k".repeat(32);

        try (ChildProcess demo = new ChildProcess(
                folder,
                SMALL_DEMO + guards + " --ca=node.pem --nodes=1 --duration=1s",
                "-DPLESIO_LOG_FORMAT=json",
                "-DPLESIO_LOG_LEVEL=INFO")) {
            assertReports(demo);
            assertThat(demo.err()).contains("Play at https://127.0.0.1:", "wss://127.0.0.1:");

            String login = demo.err()
                    .lines()
                    .filter(line -> line.contains("Logged in"))
                    .findFirst()
                    .orElseThrow();
            JsonNode logged = new ObjectMapper().readTree(login);
            assertThat(logged.get("formattedMessage").asText()).isEqualTo("Logged in from 127.0.0.1");
            assertThat(logged.at("/mdc/character").asLong()).isPositive();
            assertThat(logged.at("/mdc/character_name").asText()).isNotEmpty();
            Baseline.checkKeys("log", logged);
        }
    }

    /** A busy machine may fail the timing checks, but never the checks on coins. */
    @Test
    void chaosStopsARealNodeWhileBotsTradeAndCountsTheirCoins() throws Exception {
        String words = "chaos --fault=stop --nodes=2 --bots=4 --ramp=100ms --fault-after=2s --set=world.size=256"
                + " --behaviour=crowd --set=cluster.allowed-pause=60s --json";
        try (ChildProcess chaos = new ChildProcess(folder, words + ANY_PORTS)) {
            assertReports(chaos);
            JsonNode report = chaos.json();
            assertThat(report.get("nodes").asInt()).isOne();
            assertThat(report.at("/valuables/transfers").asInt()).isPositive();
            assertThat(report.at("/valuables/lost").asInt(-1)).isZero();
            assertThat(report.at("/valuables/duplicated").asInt(-1)).isZero();
            assertThat(report.get("pairs_checked").asInt()).isPositive();
            assertThat(report.at("/during_outage/pairs_excused").asInt(-1)).isZero();
            Baseline.checkKeys("chaos", report);
        }
    }

    @Test
    void noNodeOutlivesAKilledDemo() throws Exception {
        try (ChildProcess demo = new ChildProcess(folder, SMALL_DEMO)) {
            demo.runUntil("the cluster is up", () -> demo.err().contains("Play at"));
            assertThat(demo.findNodes()).hasSize(2);

            demo.signal("KILL");

            demo.awaitEndOfNodes();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"INT", "TERM"})
    void signalledServerLeavesItsClusterAndExitsWithSuccess(String signal) throws Exception {
        // No node is ever declared dead here, so only a clean shutdown removes one from the members.
        Files.writeString(
                folder.resolve("patient.conf"), "pekko.cluster.failure-detector.acceptable-heartbeat-pause = 1h");
        String server = "server --config=patient.conf --game=none --json" + ANY_PORTS;
        try (ChildProcess leaver = new ChildProcess(folder, server)) {
            leaver.runUntil("it is ready", () -> leaver.out().endsWith("\n"));
            String join = " --join=" + leaver.json().get("cluster_address").asText();
            try (ChildProcess stayer = new ChildProcess(folder, server + join)) {
                stayer.runUntil("it has joined", () -> stayer.out().endsWith("\n"));

                leaver.signal(signal);

                assertThat(leaver.exitStatus()).isZero();
                Baseline.checkKeys("server", leaver.json());
                stayer.runUntil("it is ready and alone", () -> {
                    JsonNode status = statusOf(stayer);
                    return status.get("ready").asBoolean()
                            && status.get("members").size() == 1;
                });
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "serve,there is no command",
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
    private static void assertReports(ChildProcess demo) throws IOException {
        int status = demo.exitStatus();
        JsonNode report = demo.json();
        assertThat(report.get("connected").asInt()).isEqualTo(4);
        assertThat(status).isEqualTo(report.get("passed").asBoolean() ? 0 : Main.FAILED);
    }

    private static JsonNode statusOf(ChildProcess server) throws IOException {
        URI url = URI.create(server.json().get("admin_url").asText() + "/api/node");
        try (InputStream body = url.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
            return new ObjectMapper().readTree(body);
        }
    }

    private void assertRefused(String words, String cause) throws IOException {
        try (ChildProcess childProcess = new ChildProcess(folder, words)) {
            assertThat(childProcess.exitStatus()).isEqualTo(Main.BAD_INPUT);
            assertThat(childProcess.err()).contains("plesio: ", cause).doesNotContain("Exception");
            assertThat(childProcess.out()).isEmpty();
        }
    }
}
