package dev.plesio.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.cli.ChildProcess;
import dev.plesio.cli.Main;
import dev.plesio.server.settings.Settings;
import dev.plesio.server.settings.SettingsException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class DemoCommandTest {
    /** The arena's bots, all in view of each other. They send about ten messages a second between them. */
    private static final String CROWD = "demo --nodes=1 --bots=20 --behaviour=crowd --ramp=200ms --duration=4s --json"
            + " --port=0 --admin-port=0 --cluster-port=0";

    @TempDir
    Path folder;

    @Test
    void meshOverRealSocketsDeliversStraightToPeers() throws IOException {
        JsonNode report = reportOf(CROWD + " --sync=mesh");

        assertThat(report.at("/sync/direct").asInt()).isPositive();
    }

    @Test
    void verifiedBotsSeeEachOthersWalksAndPredictNothing() throws IOException {
        JsonNode report = reportOf(CROWD + " --sync=verified --latency=20 --jitter=10");

        assertThat(report.at("/latency_ms/samples").asInt()).isPositive();
        assertThat(report.at("/corrections").asInt(-1)).isZero();
        assertThat(report.at("/sync/awaited").asInt()).isPositive();
        assertThat(report.at("/sync/predicted").asInt(-1)).isZero();
    }

    @Test
    void meshIsAllowedForMeshBotsUnlessTheUserSaysOtherwise() throws Exception {
        Path file = Files.writeString(folder.resolve("closed.conf"), "plesio.sync.mesh = false");

        assertThat(allowsMesh("--sync=MESH")).isTrue();
        assertThat(allowsMesh("--sync=ADAPTIVE")).isFalse();
        assertThat(allowsMesh("--sync=MESH", "--set=sync.mesh=false")).isFalse();
        assertThat(allowsMesh("--sync=MESH", "--config=" + file)).isFalse();
    }

    @Test
    void gameIsTheArenaUnlessAMapSizeOrTraceIsGiven() throws Exception {
        assertThat(gameOf()).isEqualTo("arena");
        assertThat(gameOf("--set=world.size=100")).isEqualTo("none");
        assertThat(gameOf("--trace=walks.csv")).isEqualTo("none");
        assertThat(gameOf("--trace=walks.csv", "--game=arena")).isEqualTo("arena");
    }

    /** A busy machine may fail the checks on time, so those are left to the tests on a simulated clock. */
    private JsonNode reportOf(String words) throws IOException {
        try (ChildProcess demo = new ChildProcess(folder, words)) {
            assertThat(demo.exitStatus()).isNotEqualTo(Main.BAD_INPUT);
            assertThat(demo.json().get("connected").asInt()).isEqualTo(20);
            return demo.json();
        }
    }

    private static boolean allowsMesh(String... options) throws SettingsException {
        DemoCommand demo = CommandLine.populateCommand(new DemoCommand(), options);
        return Settings.readWorld(demo.local.server.settings.file, demo.local.assignments())
                .sync()
                .mesh();
    }

    private static String gameOf(String... options) throws SettingsException {
        DemoCommand demo = CommandLine.populateCommand(new DemoCommand(), options);
        return Settings.readGame(null, demo.local.assignments()).name();
    }
}
