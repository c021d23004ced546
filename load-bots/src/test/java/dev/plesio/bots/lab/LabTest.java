package dev.plesio.bots.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.bots.trace.Trace;
import dev.plesio.bots.trace.TraceReader;
import dev.plesio.client.smoothing.Smoother;
import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.terrain.Vec3;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LabTest {
    @TempDir
    Path folder;

    @Test
    void straightWalkCostsAStartAndThenHeartbeats() throws Exception {
        JsonNode json = run(LabTest::straight, new Setup(Model.FPW, 0.25, Smoother.LINEAR, 100, 0));

        // Standing at 0 s, walking at 0.08 s, and three heartbeats.
        assertThat(json.get("updates").asInt()).isEqualTo(5);
        assertThat(json.get("updates_per_mover_s").asDouble()).isEqualTo(0.25);
        assertThat(json.at("/error_m/p50").asDouble(-1)).isCloseTo(0, within(0.011));
    }

    @Test
    void lastPositionLagsByTheIntervalAndTheLatency() throws Exception {
        JsonNode baseline = run(LabTest::straight, new Setup(Model.FPW, 0.25, Smoother.LINEAR, 100, 0))
                .get("baseline");

        // The last sample before an update arrives is 80 ms after it was sent.
        assertThat(baseline.at("/same_updates/error_m/max").asDouble()).isCloseTo(4 * 5.08, within(0.2));
        assertThat(baseline.at("/evenly_spaced/error_m/max").asDouble()).isCloseTo(4 * 4.08, within(0.02));
    }

    @ParameterizedTest
    @EnumSource
    void withoutDelayTheErrorStaysWithinTheThresholdAndTheWiresRounding(Model model) throws Exception {
        JsonNode json = run(LabTest::circle, new Setup(model, 0.5, Smoother.CUBIC, 0, 0));

        assertThat(json.at("/error_m/max").asDouble()).isBetween(0.3, 0.55);
    }

    @Test
    void circleSuitsATurningBodyBestAndAStandingOneWorst() throws Exception {
        Lab lab = new Lab(trace(LabTest::circle));

        assertThat(List.of(Model.RPB, Model.FVW, Model.FPW, Model.STATIC))
                .extracting(model -> lab.updatesPerMoverS(model, 0.25))
                .isSorted()
                .doesNotHaveDuplicates();
        // The extrapolation leaves the circle as ½·(v²/r)·t², and by half a step's turn: 0.25 m after 0.43 s.
        assertThat(lab.updatesPerMoverS(Model.FPW, 0.25)).isCloseTo(1 / 0.44, within(0.1));
    }

    @Test
    void smoothingTradesErrorForJolts() throws Exception {
        JsonNode all = run(LabTest::circle, new Setup(Model.FPW, 0.25, Smoother.SNAP, 100, 0))
                .get("smoothers");

        assertThat(all.at("/cubic/jolt_m/p99").asDouble())
                .isLessThan(all.at("/snap/jolt_m/p99").asDouble() / 10);
        assertThat(all.at("/cubic/error_m/mean").asDouble())
                .isGreaterThan(all.at("/snap/error_m/mean").asDouble());
    }

    @Test
    void jitterVariesTheDelayWithinItsBoundsAndKeepsTheOrder() throws Exception {
        TruePath truePath = new TruePath(trace(LabTest::straight).movers().get(0));
        Setup setup = new Setup(Model.FPW, 0.25, Smoother.SNAP, 50, 80);

        ReceivedMotions receivedMotions = ReceivedMotions.overLink(
                truePath, SendStrategies.evenlySpaced(truePath, 500), setup, new SplittableRandom(1));

        assertThat(receivedMotions.arrivals())
                .extracting(ReceivedMotions.Arrival::timeMs)
                .isSorted();
        assertThat(receivedMotions.arrivals())
                .extracting(arrival -> arrival.timeMs() - arrival.motion().timeMs())
                .allMatch(delayMs -> delayMs >= 0 && delayMs <= 130)
                .contains(0L)
                .anyMatch(delayMs -> delayMs > 120);
    }

    @Test
    void traceThatEndsBeforeAnythingArrivesHasNoError() throws Exception {
        LabReport report =
                new Lab(trace("0,a,0,0,0\n1,a,1,1,0\n")).run(new Setup(Model.FPW, 1, Smoother.SNAP, 2_000, 0));

        assertThat(report.json().at("/error_m/p99").isNull()).isTrue();
        assertThat(report.html("short.csv")).contains("No samples");
    }

    @ParameterizedTest
    @EnumSource
    void leapsAndSimultaneousSamplesGiveFiniteFigures(Model model) throws Exception {
        Trace wild = trace("0,a,0,0,0\n1e-300,a,9e6,9e6,9e6\n1,a,-9e6,0,-9e6\n2,a,1,1,0\n2,b,1,1,0\n");

        JsonNode json =
                new Lab(wild).run(new Setup(model, 1, Smoother.CUBIC, 100, 0)).json();

        assertThat(json.at("/error_m/p99").asDouble()).isBetween(1e6, 1e8);
    }

    @Test
    void traceOfNoTimeOrTooMuchIsRefused() {
        assertThatThrownBy(() -> new Lab(trace("0,a,0,0,0\n1,b,1,1,0\n"))).hasMessageContaining("covers no time");
        assertThatThrownBy(() -> new Lab(trace("0,a,0,0,0\n9e8,a,1,1,0\n"))).hasMessageContaining("t is in seconds");
    }

    private static Vec3 straight(double t) {
        return Vec3.of(4 * t, 0);
    }

    /** 5 m/s round a circle of 10 m, below zero on every axis. */
    private static Vec3 circle(double t) {
        return new Vec3(10 * Math.cos(t / 2) - 50, 10 * Math.sin(t / 2) - 50, -3);
    }

    private JsonNode run(DoubleFunction<Vec3> path, Setup setup) throws Exception {
        return new Lab(trace(path)).run(setup).json();
    }

    /** Twenty seconds at 25 Hz. */
    private Trace trace(DoubleFunction<Vec3> path) throws Exception {
        StringBuilder rows = new StringBuilder();
        for (int i = 0; i <= 500; i++) {
            Vec3 at = path.apply(i / 25.0);
            rows.append(i / 25.0 + ",a," + at.x() + "," + at.y() + "," + at.z() + "\n");
        }
        return trace(rows.toString());
    }

    private Trace trace(String rows) throws Exception {
        return TraceReader.read(Files.writeString(folder.resolve("trace.csv"), "t,id,x,y,z\n" + rows));
    }
}
