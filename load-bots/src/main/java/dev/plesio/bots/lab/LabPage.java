package dev.plesio.bots.lab;

import static dev.plesio.bots.lab.LabReport.figure;

import dev.plesio.bots.page.Page;
import dev.plesio.bots.page.Page.Tile;
import dev.plesio.bots.page.Percentiles;
import dev.plesio.bots.page.Plot;
import dev.plesio.bots.page.Plot.Kind;
import dev.plesio.bots.page.Plot.Stroke;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Lays out a {@link LabReport} as a page. */
record LabPage(LabReport report) {
    private static final int MAX_STEPS = 400;
    private static final int MIN_STEP_MS = 100;

    Page page(String traceName) {
        ReplayResult chosen = report.chosen;
        PathExcerpt turn = PathExcerpt.hardTurn(chosen);
        PathExcerpt whole = turn.whole(chosen);
        ThresholdSweep sweep = new ThresholdSweep(report.lab, report.setup.thresholdM());
        return new Page("Plesio lab: " + traceName, report.summary())
                .tiles(tiles())
                .section("True and drawn paths", "The mover with the hardest turn, and that turn from close by.")
                .plots(2, List.of(whole.paths(whole.name(), chosen), turn.pathsAndUpdates(turn.name(), chosen)))
                .section("Error over time", "From where a mover is drawn to where it truly is. Drag to zoom.")
                .plots(1, List.of(errorOverTime()))
                .section("The smoothers side by side", aboutSmoothers())
                .table(report.table())
                .plots(3, sideBySide(turn))
                .plots(2, List.of(turn.errors("Error in that turn", report.smoothers), errorDistributions()))
                .section(
                        "Updates against threshold",
                        "Models that differ only in orientation send equally often, and share a line.")
                .plots(1, List.of(sweep.plot()))
                .table(sweep.table());
    }

    private List<Tile> tiles() {
        return List.of(
                new Tile("Movers", String.valueOf(report.lab.movers()), Math.round(report.lab.moverS()) + " s in all"),
                new Tile("Updates", figure(report.updatesPerMoverS()), "per mover and second"),
                errorTile("Error, p99", report.chosen),
                errorTile("Last position, p99", report.lastPosition),
                errorTile("The same, evenly spaced", report.evenlySpaced));
    }

    private static Tile errorTile(String label, ReplayResult outcome) {
        return new Tile(
                label,
                figure(outcome.error().at(99)) + " m",
                "p50 " + figure(outcome.error().at(50)) + " m");
    }

    private String aboutSmoothers() {
        String about = "Jolt is how far a frame lands from where the two before it pointed. The last two rows do"
                + " without dead reckoning: they draw the last received position, from the same updates or from as"
                + " many at even intervals.";
        int freshMs = LabWorld.RULES.predictionErrorMs();
        return report.setup.latencyMs() + report.setup.jitterMs() >= freshMs
                ? about
                : about + " Updates under " + freshMs
                        + " ms old are not smoothed, so give --latency to tell them apart.";
    }

    private List<Plot> sideBySide(PathExcerpt turn) {
        return Stream.concat(report.smoothers.stream(), Stream.of(report.lastPosition))
                .map(turn::pathAndFrames)
                .toList();
    }

    private Plot errorDistributions() {
        Plot plot = new Plot(Kind.PERCENTILES, "Error in the whole trace", "percentile", "m");
        report.smoothers.forEach(outcome -> Percentiles.add(plot, outcome.name(), Stroke.COLOUR, outcome.error()::at));
        return plot;
    }

    private Plot errorOverTime() {
        List<ReceivedMotions> receivedMotions = report.chosen.feeds();
        long endMs = receivedMotions.stream()
                .mapToLong(feed -> feed.course().endMs())
                .reduce(0, Math::max);
        long stepMs = Math.max(MIN_STEP_MS, endMs / MAX_STEPS);
        Map<Long, DoubleSummaryStatistics> steps = new TreeMap<>();
        for (ReceivedMotions feed : receivedMotions) {
            TruePath truePath = feed.course();
            ObserverReplay.watch(
                    feed,
                    report.chosen.smoother(),
                    (i, drawn) -> steps.computeIfAbsent(
                                    truePath.timeMs(i) / stepMs, step -> new DoubleSummaryStatistics())
                            .accept(drawn.distanceTo(truePath.position(i))));
        }
        double[] times = steps.keySet().stream()
                .mapToDouble(step -> step * stepMs / 1000.0)
                .toArray();
        return new Plot(Kind.LINES, "All movers, in steps of " + stepMs + " ms", "seconds", "m")
                .add(
                        "worst",
                        Stroke.REFERENCE,
                        times,
                        steps.values().stream()
                                .mapToDouble(DoubleSummaryStatistics::getMax)
                                .toArray())
                .add(
                        "mean",
                        times,
                        steps.values().stream()
                                .mapToDouble(DoubleSummaryStatistics::getAverage)
                                .toArray());
    }
}
