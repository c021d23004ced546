package dev.plesio.bots.lab;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.bots.trace.TraceReader;
import dev.plesio.client.smoothing.Smoother;
import dev.plesio.protocol.motion.Model;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replays recorded movement from the folder named by {@code PLESIO_CORPUS}. */
class LabCorpusTest {
    @ParameterizedTest
    @ValueSource(strings = {"football", "karts"})
    void updatesMatchTheReferenceInBothOrders(String trace) throws Exception {
        Lab lab = lab(trace);
        List<String[]> rows = Files.readAllLines(file("reference.tsv")).stream()
                .map(line -> line.split("\t", -1))
                .filter(cells -> cells[0].equals(trace))
                .toList();

        assertThat(rows).extracting(cells -> cells[1]).contains("1", "2");
        for (String[] cells : rows) {
            Model model = cells[1].equals("1") ? Model.FPW : Model.FVW;
            assertThat(lab.updatesPerMoverS(model, Double.parseDouble(cells[2])))
                    .as("%s at %s m", model, cells[2])
                    .isCloseTo(Double.parseDouble(cells[3]), withinPercentage(2));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"football", "karts"})
    void defaultSmootherHasAtMostHalfTheErrorOfTheLastPosition(String trace) throws Exception {
        JsonNode json = lab(trace)
                .run(new Setup(Model.FPW, 0.25, Smoother.DEFAULT, 100, 0))
                .json();

        assertThat(json.at("/error_m/p99").asDouble())
                .isPositive()
                .isLessThanOrEqualTo(
                        json.at("/baseline/same_updates/error_m/p99").asDouble() / 2)
                .isLessThanOrEqualTo(
                        json.at("/baseline/evenly_spaced/error_m/p99").asDouble() / 2);
    }

    @Test
    void defaultSmootherIsTheClosestOfThoseThatNeverJump() throws Exception {
        Setup setup = new Setup(Model.FPW, 0.25, Smoother.DEFAULT, 100, 0);
        Map<Smoother, Double> product = new EnumMap<>(Smoother.class);
        for (String trace : List.of("football", "karts")) {
            for (ReplayResult outcome : lab(trace).run(setup).smoothers) {
                product.merge(outcome.smoother(), outcome.error().at(99), (a, b) -> a * b);
            }
        }
        product.remove(Smoother.SNAP);

        assertThat(product.get(Smoother.DEFAULT)).isEqualTo(Collections.min(product.values()));
    }

    private static Lab lab(String trace) throws Exception {
        return new Lab(TraceReader.read(file(trace + ".csv")));
    }

    private static Path file(String name) {
        String corpus = System.getenv("PLESIO_CORPUS");
        assumeTrue(corpus != null && !corpus.isEmpty(), "PLESIO_CORPUS is not set");
        return Path.of(corpus, "traces", name);
    }
}
