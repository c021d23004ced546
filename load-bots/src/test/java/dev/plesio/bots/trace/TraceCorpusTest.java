package dev.plesio.bots.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads recorded movement from the folder named by {@code PLESIO_CORPUS}. */
class TraceCorpusTest {
    @ParameterizedTest
    @CsvSource({"football.csv, 21, 20.99", "karts.csv, 8, 49.63"})
    void recordedTraceKeepsEveryRowAndItsTopSpeed(String name, int movers, double topSpeed) throws Exception {
        String corpus = System.getenv("PLESIO_CORPUS");
        assumeTrue(corpus != null && !corpus.isEmpty(), "PLESIO_CORPUS is not set");
        Path file = Path.of(corpus, "traces", name);

        Trace trace = TraceReader.read(file);

        assertThat(trace.movers()).hasSize(movers);
        assertThat(trace.movers().stream().mapToInt(Mover::size).sum())
                .isEqualTo(Files.readAllLines(file).size() - 1);
        assertThat(trace.movers().stream()
                        .mapToDouble(TraceCorpusTest::topSpeed)
                        .max()
                        .orElseThrow())
                .isCloseTo(topSpeed, within(0.005));
    }

    private static double topSpeed(Mover mover) {
        double top = 0;
        for (int i = 1; i < mover.size(); i++) {
            double stepM = mover.position(i).distanceTo(mover.position(i - 1));
            top = Math.max(top, stepM / (mover.timeS(i) - mover.timeS(i - 1)));
        }
        return top;
    }
}
