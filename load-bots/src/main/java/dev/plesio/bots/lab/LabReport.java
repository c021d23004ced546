package dev.plesio.bots.lab;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The results of a replay. docs/reference/reports.md says how each figure is measured. */
public final class LabReport {
    final Lab lab;
    final Setup setup;
    final List<ReplayResult> smoothers;
    final ReplayResult chosen;
    final ReplayResult lastPosition;
    final ReplayResult evenlySpaced;

    LabReport(
            Lab lab, Setup setup, List<ReplayResult> smoothers, ReplayResult lastPosition, ReplayResult evenlySpaced) {
        this.lab = lab;
        this.setup = setup;
        this.smoothers = smoothers;
        this.chosen = smoothers.stream()
                .filter(outcome -> outcome.smoother() == setup.smoother())
                .findFirst()
                .orElseThrow();
        this.lastPosition = lastPosition;
        this.evenlySpaced = evenlySpaced;
    }

    /** A new object on every call. A figure without any sample is null. */
    public ObjectNode json() {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        json.put("model", word(setup.model())).put("threshold_m", setup.thresholdM());
        json.put("smoother", chosen.name());
        json.putObject("link").put("latency_ms", setup.latencyMs()).put("jitter_ms", setup.jitterMs());
        json.put("movers", lab.movers()).put("updates", chosen.updates());
        json.put("updates_per_mover_s", rounded(updatesPerMoverS()));
        put(json, chosen);
        ObjectNode baseline = json.putObject("baseline");
        put(baseline.putObject("same_updates"), lastPosition);
        put(baseline.putObject("evenly_spaced"), evenlySpaced);
        ObjectNode others = json.putObject("smoothers");
        smoothers.forEach(outcome -> put(others.putObject(outcome.name()), outcome));
        return json;
    }

    /** A table for people. */
    public String text() {
        StringBuilder text = new StringBuilder(String.format(
                "%s%nMovers: %d. Updates per mover and second: %s%n%n",
                summary(), lab.movers(), figure(updatesPerMoverS())));
        for (List<String> row : table()) {
            text.append(String.format("%-30s", row.get(0)));
            row.subList(1, row.size()).forEach(cell -> text.append(String.format("%12s", cell)));
            text.append(System.lineSeparator());
        }
        return text.toString();
    }

    /** One page that needs no other file. It replays the trace again, for every model at several thresholds. */
    public String html(String traceName) {
        return new LabPage(this).page(traceName).html();
    }

    double updatesPerMoverS() {
        return chosen.updates() / lab.moverS();
    }

    String summary() {
        return "Model " + word(setup.model()) + ", threshold " + plain(setup.thresholdM()) + " m, smoother "
                + chosen.name() + ", latency " + setup.latencyMs() + " ms, jitter " + setup.jitterMs() + " ms";
    }

    /** The headings, then a row for each smoother and baseline. */
    List<List<String>> table() {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("metres", "error p50", "error p99", "error max", "jolt p99"));
        for (ReplayResult outcome : smoothers) {
            rows.add(row(outcome.name() + (outcome.smoother() == setup.smoother() ? " (chosen)" : ""), outcome));
        }
        rows.add(row(lastPosition.name(), lastPosition));
        rows.add(row(evenlySpaced.name(), evenlySpaced));
        return rows;
    }

    static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    static String figure(double value) {
        return Double.isFinite(value) ? String.format(Locale.ROOT, "%.3f", value) : "-";
    }

    static String plain(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }

    private static List<String> row(String name, ReplayResult outcome) {
        DistanceHistogram error = outcome.error();
        return List.of(
                name,
                figure(error.at(50)),
                figure(error.at(99)),
                figure(error.at(100)),
                figure(outcome.jolt().at(99)));
    }

    private static void put(ObjectNode json, ReplayResult outcome) {
        DistanceHistogram error = outcome.error();
        json.putObject("error_m")
                .put("p50", rounded(error.at(50)))
                .put("p99", rounded(error.at(99)))
                .put("max", rounded(error.at(100)))
                .put("mean", rounded(error.mean()));
        json.putObject("jolt_m").put("p99", rounded(outcome.jolt().at(99)));
    }

    private static @Nullable BigDecimal rounded(double value) {
        return Double.isFinite(value) ? BigDecimal.valueOf(Math.round(value * 10_000), 4) : null;
    }
}
