package dev.plesio.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.cli.ChildProcess;
import dev.plesio.cli.Main;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tiny benchmarks on real processes. A busy machine may not hold even these, so no speed is asserted. */
@EnabledOnOs(OS.LINUX)
class BenchCommandTest {
    @TempDir
    Path folder;

    @BeforeEach
    void needsTwoCores() {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1);
    }

    @Test
    void botsMovesReachTheProbes() throws IOException {
        JsonNode figures = reportOf("bench crowd --players=30 --warm-up=0 --duration=4s --json")
                .get("plesio");

        assertThat(figures.get("connected").asInt()).isEqualTo(30);
        assertThat(figures.get("corrections").asInt(-1)).isZero();
        assertThat(figures.at("/latency_ms/samples").asInt()).isPositive();
        assertThat(figures.get("in_view").asDouble()).isPositive().isLessThanOrEqualTo(29);
        assertThat(figures.get("down_bytes_per_player_s").asInt()).isPositive();
        assertThat(figures.get("cpu_ms_per_player_s").asDouble()).isPositive();
        assertThat(figures.get("rss_mb").asInt()).isPositive();
        assertThat(figures.get("live_kb_per_player").asDouble()).isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"crowd", "game --game=arena"})
    void playersAreMeasuredOverTls(String workload) throws IOException {
        JsonNode figures = reportOf("bench " + workload + " --tls --players=30 --warm-up=0 --duration=2s --json")
                .get("plesio");

        assertThat(figures.get("connected").asInt()).isEqualTo(30);
        assertThat(figures.get("corrections").asInt(-1)).isZero();
        assertThat(figures.get("down_bytes_per_player_s").asInt()).isPositive();
    }

    @Test
    void floorWritesToEverySocket() throws IOException {
        JsonNode figures = reportOf("bench floor --players=20 --warm-up=0 --duration=1s --json")
                .get("floor");

        assertThat(figures.get("connected").asInt()).isEqualTo(20);
        assertThat(figures.get("frames_per_player_s").asDouble()).isPositive();
    }

    private JsonNode reportOf(String words) throws IOException {
        try (ChildProcess bench = new ChildProcess(folder, words)) {
            assertThat(bench.exitStatus()).as(bench.err()).isNotEqualTo(Main.BAD_INPUT);
            return bench.json();
        }
    }
}
