package dev.plesio.bots.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.plesio.protocol.terrain.Vec3;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a benchmark computes or reads before and around its loads. */
class BenchSetupTest {
    @ParameterizedTest
    @ValueSource(ints = {100, 1_000, 10_000})
    void fieldIsSizedForFiftyInSight(int players) {
        double sideM = Workload.fieldSideM(players);
        SplittableRandom random = new SplittableRandom(1);
        int pairs = 2_000_000;
        int inSight = 0;
        for (int i = 0; i < pairs; i++) {
            Vec3 one = Vec3.of(random.nextDouble(sideM), random.nextDouble(sideM));
            Vec3 other = Vec3.of(random.nextDouble(sideM), random.nextDouble(sideM));
            inSight += one.groundDistanceTo(other) <= 50 ? 1 : 0;
        }

        assertThat((players - 1.0) * inSight / pairs).isCloseTo(50, within(1.5));
    }

    @Test
    void serverGetsTheFirstCoreAndTheLoadTheRest() throws BenchException {
        assertThat(CoreAssignment.of("2-4,8")).isEqualTo(new CoreAssignment(2, List.of(3, 4, 8)));
        assertThatThrownBy(() -> CoreAssignment.of("3")).hasMessageContaining("needs two cores");
    }

    @Test
    void cpuTimeIsUserAndKernelWhateverTheName() {
        assertThat(ProcessStats.cpuMsIn("7 (a) b (c) S 1 7 7 0 -1 4194304 90 0 0 0 120 35 9 9 20 0 1 0 5"))
                .isEqualTo(1_550);
    }

    @Test
    void concurrentWorkIsNoPause() {
        assertThat(HeapStats.longestPauseMsIn("""
                [1.0s][info][gc] GC(1) Pause Young (Normal) (G1 Evacuation Pause) 60M->31M(380M) 4.250ms
                [2.0s][info][gc] GC(2) Pause Remark 40M->38M(380M) 12.500ms
                [2.1s][info][gc] GC(2) Concurrent Mark Cycle 310.000ms
                """)).isEqualTo(12.5);
    }

    @Test
    void colyseusNeedsItsVersionOfNode() {
        assertThatCode(() -> ColyseusInstaller.checkNode("v24.1.0")).doesNotThrowAnyException();
        for (String found : List.of("v20.20.2", "v26.0.0", "none")) {
            assertThatThrownBy(() -> ColyseusInstaller.checkNode(found)).hasMessageContainingAll("Node.js 24", found);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "FIELD, 9, false, 20, 'from 10 to 10000, not 9'",
        "JOIN, 8000, false, 20, 'from 100 to 7500, not 8000'",
        "CROWD, 500, false, 0, --duration",
        "GAME, 500, true, 20, no --peer",
        "FLOOR, 500, true, 20, no --peer"
    })
    void impossiblePlanIsRefusedByName(Workload workload, int players, boolean peer, int seconds, String cause) {
        BenchPlan plan = new BenchPlan(workload, List.of(players), peer, Duration.ZERO, Duration.ofSeconds(seconds));

        assertThatThrownBy(plan::check).hasMessageContaining(cause);
    }
}
