package dev.plesio.bots.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.bots.bench.load.Observed;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;

class BenchReportTest {
    private static final Observed.Seen QUICK = new Observed.Seen(100, 40, 90, 95, 50, 0, 0);
    private static final Observed.Seen SLOW = new Observed.Seen(100, 40, 120, 300, 50, 0, 0);

    @Test
    void searchReportsTheHighestLoadThatEachServerHeld() {
        JsonNode json = report(
                        List.of(),
                        List.of(field(2_000, QUICK, 0.3), field(4_000, SLOW, 0.5), field(3_000, QUICK, 0.4)),
                        List.of(field(1_000, QUICK, 0.2), field(2_000, SLOW, 0.2)))
                .json();

        assertThat(json.at("/plesio/players").asInt()).isEqualTo(3_000);
        assertThat(json.at("/plesio/cpu_ms_per_player_s").asDouble()).isEqualTo(0.2);
        assertThat(json.at("/plesio/live_kb_per_player").asDouble()).isEqualTo(20);
        assertThat(json.at("/plesio/loads").findValuesAsText("held")).containsExactly("true", "true", "false");
        assertThat(json.at("/plesio/limited_by_generator").asBoolean(true)).isFalse();
        assertThat(json.at("/ratios/players_plesio_to_colyseus_tuned").asDouble())
                .isEqualTo(3);
    }

    @Test
    void busyGeneratorIsNamedAsTheLimit() {
        BenchReport report = report(
                List.of(), List.of(field(2_000, QUICK, 0.5), field(4_000, SLOW, 0.95)), List.of(field(10, QUICK, 0)));

        assertThat(report.json().at("/plesio/limited_by_generator").asBoolean()).isTrue();
        assertThat(report.text()).contains("The generator was the limit, so plesio may hold more.");
    }

    @Test
    void overloadedServersCpuIsNotCompared() {
        List<LoadResult> ours = List.of(field(1_000, QUICK, 0.1));

        assertThat(report(List.of(1_000), ours, ours).json().get("ratios")).hasSize(1);
        assertThat(report(List.of(1_000), ours, List.of(field(1_000, SLOW, 0.1)))
                        .json()
                        .get("ratios"))
                .isEmpty();
    }

    @Test
    void faultsOfPlesioFailTheRunAndSlownessDoesNot() {
        List<LoadResult> slow = List.of(field(1_000, SLOW, 0.1));
        List<LoadResult> faulty = List.of(field(1_000, new Observed.Seen(100, 40, 90, 95, 50, 2, 0), 0.1));

        assertThat(report(List.of(1_000), slow, faulty).failures()).isEmpty();
        assertThat(report(List.of(1_000), faulty, slow).failures())
                .containsExactly("plesio: players missing from a view: 2");
        assertThat(report(List.of(), slow, slow).failures()).containsExactly("plesio: held none of the loads");
    }

    @Test
    void loadIsHeldOnlyWithSamplesAndWithinEveryLimitOfItsWorkload() {
        assertThat(result(Workload.CROWD, 100, 20, SLOW, 0).held()).isTrue();
        assertThat(result(Workload.CROWD, 100, 20, new Observed.Seen(9, 40, 90, 10_000, 99, 0, 0), 0)
                        .held())
                .isFalse();
        assertThat(result(Workload.FIELD, 100, 20, new Observed.Seen(0, 0, 0, 0, 0, 0, 0), 0)
                        .held())
                .isFalse();
        assertThat(result(Workload.JOIN, 100, 9.5, SLOW, 0).held()).isTrue();
        assertThat(result(Workload.JOIN, 100, 10.5, SLOW, 0).held()).isFalse();
    }

    private static BenchReport report(List<Integer> players, List<LoadResult> ours, List<LoadResult> theirs) {
        BenchPlan plan = new BenchPlan(Workload.FIELD, players, true, Duration.ZERO, Duration.ofSeconds(20));
        return new BenchReport(plan, Map.of("plesio", ours, "colyseus_tuned", theirs));
    }

    private static LoadResult field(int players, Observed.Seen seen, double generatorCores) {
        return result(Workload.FIELD, players, 20, seen, generatorCores);
    }

    private static LoadResult result(
            Workload workload, int players, double seconds, Observed.Seen seen, double generatorCores) {
        Observed observed = new Observed(players, 0, 500, 12, 2, seen);
        return new LoadResult(
                workload,
                players,
                seconds,
                observed,
                0.6,
                0,
                generatorCores,
                400_000_000,
                OptionalDouble.of(60e6),
                OptionalDouble.of(9));
    }
}
