package dev.plesio.bots;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plesio.bots.measure.Stats;
import dev.plesio.bots.measure.StatsHistory.Step;
import dev.plesio.bots.page.Page;
import dev.plesio.bots.page.Page.Tile;
import dev.plesio.bots.page.Percentiles;
import dev.plesio.bots.page.Plot;
import dev.plesio.bots.page.Plot.Kind;
import dev.plesio.bots.page.Plot.Stroke;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;

/** Lays out a {@link Report} as a page. */
record ReportPage(Report report, Plan plan, Stats stats, List<Step> steps) {

    Page page() {
        return new Page("Plesio bots", summary())
                .verdict(report.failures())
                .tiles(tiles(report.json()))
                .section(
                        "Distributions",
                        "Latency runs from when a bot was due to send a motion until an observer has it. Error is the"
                                + " distance from where a bot draws another to where that one truly is.")
                .plots(
                        2,
                        List.of(
                                distribution("Latency", "ms", stats::latencyMsAt),
                                distribution("Error", "m", stats::errorMAt)))
                .section("Over time", "Each point covers the time since the one before. Drag across a plot to zoom.")
                .plots(2, overTime())
                .section("All figures", "Measured at the clients, against the other bots' true paths.")
                .facts(report.rows());
    }

    private String summary() {
        List<String> parts = new ArrayList<>();
        parts.add(plan.count() + " bots");
        parts.add(plan.trace().isPresent() ? "replaying a trace" : "behaviour " + word(plan.behaviour()));
        parts.add("sync " + word(plan.sync()) + (plan.blockUdp() ? ", UDP blocked" : ""));
        parts.add("added delay " + plan.latency().toMillis() + " ± "
                + plan.jitter().toMillis() + " ms each way");
        plan.cheat().ifPresent(cheat -> parts.add("cheat " + word(cheat)));
        parts.add("seed " + plan.seed());
        return String.join(" · ", parts);
    }

    private static List<Tile> tiles(JsonNode json) {
        return List.of(
                new Tile("Connected", figure(json, "/connected", ""), "of " + figure(json, "/bots", " bots")),
                new Tile(
                        "Latency, p99",
                        figure(json, "/latency_ms/p99", " ms"),
                        "p50 " + figure(json, "/latency_ms/p50", " ms")),
                new Tile("Error, p99", figure(json, "/error_m/p99", " m"), "p50 " + figure(json, "/error_m/p50", " m")),
                new Tile("Corrections", figure(json, "/corrections", ""), "in " + figure(json, "/moves", " moves")),
                new Tile("Download", figure(json, "/down_bytes_per_bot_s", " B/s"), "per bot"));
    }

    private static Plot distribution(String name, String unit, DoubleUnaryOperator valueAt) {
        return Percentiles.add(
                new Plot(Kind.PERCENTILES, name, "percentile", unit),
                name.toLowerCase(Locale.ROOT),
                Stroke.COLOUR,
                valueAt);
    }

    private List<Plot> overTime() {
        double[] times = column(Step::endS);
        String seconds = "seconds after the ramp";
        return List.of(
                new Plot(Kind.LINES, "Latency", seconds, "ms")
                        .add("p50", times, column(Step::latencyP50Ms))
                        .add("p99", times, column(Step::latencyP99Ms)),
                new Plot(Kind.LINES, "Error", seconds, "m")
                        .add("p50", times, column(Step::errorP50M))
                        .add("p99", times, column(Step::errorP99M)),
                new Plot(Kind.LINES, "In view", seconds, "replicas").add("per bot", times, column(Step::inView)),
                new Plot(Kind.LINES, "Download", seconds, "B/s").add("per bot", times, column(Step::downBytesPerBotS)));
    }

    private double[] column(ToDoubleFunction<Step> figure) {
        return steps.stream().mapToDouble(figure).toArray();
    }

    private static String figure(JsonNode json, String pointer, String unit) {
        return json.at(pointer).isNumber() ? json.at(pointer).asText() + unit : "–";
    }

    private static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
