package dev.plesio.bots.lab;

import dev.plesio.bots.page.Plot;
import dev.plesio.protocol.motion.Model;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How many updates each model sends, at several thresholds. Models with the same rates share a line. */
final class ThresholdSweep {
    /**
     * Rates this close count as equal: an error exactly at the threshold may round differently in equivalent models.
     */
    private static final double ALIKE = 0.005;

    @SuppressWarnings("ArrayRecordComponent") // Lines are never compared.
    private record Line(List<String> models, double[] rates) {
        String name() {
            return String.join(", ", models);
        }
    }

    private final double[] thresholdsM;
    private final List<Line> lines = new ArrayList<>();

    ThresholdSweep(Lab lab, double chosenThresholdM) {
        thresholdsM = DoubleStream.of(0.05, 0.1, 0.25, 0.5, 1, 2, chosenThresholdM)
                .distinct()
                .sorted()
                .toArray();
        for (Model model : Model.values()) {
            double[] rates = Arrays.stream(thresholdsM)
                    .map(thresholdM -> lab.updatesPerMoverS(model, thresholdM))
                    .toArray();
            lineFor(rates).models.add(LabReport.word(model));
        }
    }

    Plot plot() {
        Plot plot = new Plot(Plot.Kind.LOG_LOG, "Updates per mover and second", "threshold (m)", "updates");
        lines.forEach(line -> plot.add(line.name(), thresholdsM, line.rates));
        return plot;
    }

    List<List<String>> table() {
        List<List<String>> rows = new ArrayList<>();
        rows.add(row("threshold", Arrays.stream(thresholdsM).mapToObj(metres -> LabReport.plain(metres) + " m")));
        lines.forEach(
                line -> rows.add(row(line.name(), Arrays.stream(line.rates).mapToObj(LabReport::figure))));
        return rows;
    }

    private Line lineFor(double[] rates) {
        for (Line line : lines) {
            if (IntStream.range(0, rates.length).allMatch(i -> Math.abs(line.rates[i] / rates[i] - 1) < ALIKE)) {
                return line;
            }
        }
        Line line = new Line(new ArrayList<>(), rates);
        lines.add(line);
        return line;
    }

    private static List<String> row(String name, Stream<String> cells) {
        return Stream.concat(Stream.of(name), cells).toList();
    }
}
