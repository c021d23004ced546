package dev.plesio.bots.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.bots.bench.load.Observed;
import dev.plesio.cli.compatibility.Baseline;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Most of what {@code plesio bench} can print takes minutes to measure, so its report is made from given figures. */
class BenchJsonCompatibilityTest {
    @Test
    void benchKeepsItsKeys() throws IOException {
        Baseline.checkKeys("bench", reportOf(List.of()), reportOf(List.of(100)));
    }

    private static JsonNode reportOf(List<Integer> loads) {
        Observed observed = new Observed(100, 0, 500, 12, 2, new Observed.Seen(100, 40, 90, 95, 50, 0, 0));
        LoadResult held = new LoadResult(
                Workload.FIELD,
                100,
                20,
                observed,
                0.6,
                0,
                0.1,
                400_000_000,
                OptionalDouble.of(6e6),
                OptionalDouble.of(9));
        Stream<String> servers = Stream.of(
                BenchReport.PLESIO,
                BenchReport.FLOOR,
                BenchReport.FEW,
                BenchReport.ONE_NODE,
                BenchReport.THREE_NODES,
                BenchReport.WIDE_WORLD,
                BenchReport.COLYSEUS_TUNED,
                BenchReport.COLYSEUS_IDIOMATIC);
        return new BenchReport(
                        new BenchPlan(Workload.FIELD, loads, true, Duration.ZERO, Duration.ofSeconds(20)),
                        servers.collect(Collectors.toMap(name -> name, name -> List.of(held))))
                .json();
    }
}
