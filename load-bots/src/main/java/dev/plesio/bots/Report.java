package dev.plesio.bots;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plesio.bots.impact.FaultImpact.Kind;
import dev.plesio.bots.measure.Stats;
import dev.plesio.bots.measure.Stats.Count;
import dev.plesio.bots.measure.Stats.Spread;
import dev.plesio.bots.measure.StatsHistory;
import dev.plesio.bots.run.RunContext;
import dev.plesio.protocol.v1.Wire.Refusal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The results of a load test. docs/reference/reports.md says how each figure is measured. Immutable. */
public final class Report {
    private final Plan plan;
    private final int connected;
    private final double measuredS;
    private final Stats stats;
    private final List<StatsHistory.Step> steps;
    private final Map<String, Long> counters;
    private final Map<String, Long> extras;
    private final Optional<ChaosResult> chaosResult;

    private Report(
            Plan plan,
            int connected,
            double measuredS,
            Stats stats,
            List<StatsHistory.Step> steps,
            Map<String, Long> counters,
            Map<String, Long> extras,
            Optional<ChaosResult> chaosResult) {
        this.plan = plan;
        this.connected = connected;
        this.measuredS = measuredS;
        this.stats = stats;
        this.steps = steps;
        this.counters = counters;
        this.extras = extras;
        this.chaosResult = chaosResult;
    }

    /** The state of a run at this moment. It keeps the stats, so do not change them later. */
    public static Report of(RunContext context, Stats stats) {
        double measuredS = Math.max(0, context.clockNs.getAsLong() - context.window.fromNs()) / 1e9;
        return new Report(
                context.plan,
                context.loginTracker.connected(),
                measuredS,
                stats,
                context.history.steps(),
                context.counters.read(),
                Map.of(),
                Optional.empty());
    }

    /** This report with one more figure, such as {@code nodes}. */
    public Report with(String key, long value) {
        Map<String, Long> more = new LinkedHashMap<>(extras);
        more.put(key, value);
        return new Report(plan, connected, measuredS, stats, steps, counters, more, chaosResult);
    }

    public Report with(ChaosResult found) {
        return new Report(plan, connected, measuredS, stats, steps, counters, extras, Optional.of(found));
    }

    public boolean passed() {
        return failures().isEmpty();
    }

    /** The checks that the run failed, in words. */
    public List<String> failures() {
        List<String> failures = new ArrayList<>();
        if (connected < plan.count()) {
            failures.add(
                    connected + " of " + plan.count() + " bots were connected at the end" + inBrackets(absences()));
        }
        addFailure(failures, stats.get(Count.DROPPED), "connections dropped", "");
        long corrections = counted(Count.CORRECTIONS, Kind.CORRECTION);
        addFailure(
                failures,
                corrections,
                "honest moves corrected",
                corrections == stats.get(Count.CORRECTIONS)
                        ? inBrackets(refusals())
                        : " that the fault does not explain");
        addFailure(failures, missing(), "bots missing from a view", "");
        addFailure(failures, stale(), "stale bots in a view", "");
        addFailure(failures, stats.get(Count.CHEATS_ACCEPTED), "cheats accepted", "");
        chaosResult.ifPresent(found -> failures.addAll(found.failures()));
        return failures;
    }

    /** A new object on every call. A figure without any sample is null. */
    public ObjectNode json() {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        json.put("bots", plan.count()).put("connected", connected).put("dropped", stats.get(Count.DROPPED));
        json.put("resumes", stats.get(Count.RESUMES)).put("rejoins", stats.get(Count.REJOINS));
        json.put("duration_s", round(measuredS, 10));
        json.put("moves", stats.get(Count.MOVES)).put("corrections", stats.get(Count.CORRECTIONS));
        refusals().forEach(json.putObject("refusals")::put);
        json.put("handoffs", stats.get(Count.HANDOFFS));
        put(json.putObject("latency_ms"), stats.latencyMs(), 10);
        put(json.putObject("error_m"), stats.errorM(), 1000);
        json.put("missing", missing()).put("stale", stale()).put("pairs_checked", pairsChecked());
        json.put("in_view", inView().orElse(null));
        json.put("down_bytes_per_bot_s", downBytesPerBotS().orElse(null));
        json.putObject("cheats")
                .put("tried", stats.get(Count.CHEATS_TRIED))
                .put("accepted", stats.get(Count.CHEATS_ACCEPTED));
        json.putObject("sync")
                .put("predicted", stats.get(Count.PREDICTED))
                .put("awaited", stats.get(Count.AWAITED))
                .put("rolled_back", stats.get(Count.ROLLED_BACK))
                .put("direct", stats.get(Count.DIRECT))
                .put("relayed", stats.get(Count.RELAYED));
        counters.forEach(json.putObject("counters")::put);
        extras.forEach(json::put);
        chaosResult.ifPresent(found -> found.addTo(json));
        json.put("passed", passed());
        failures().forEach(json.putArray("failures")::add);
        return json;
    }

    /** A table for people, which ends with the verdict. */
    public String text() {
        StringBuilder text = new StringBuilder();
        rows().forEach((name, value) -> text.append(String.format("%-12s %s%n", name, value)));
        text.append(String.format(passed() ? "%nPassed.%n" : "%nFailed:%n"));
        failures().forEach(failure -> text.append(String.format("  %s%n", failure)));
        return text.toString();
    }

    /** The same table with plots, as one page that needs no other file. */
    public String html() {
        return new ReportPage(this, plan, stats, steps).page().html();
    }

    /** The figures in words, by name: the rows of both the text and the page. */
    Map<String, Object> rows() {
        Map<String, Object> rows = new LinkedHashMap<>(extras);
        rows.put("bots", connected + " of " + plan.count() + " connected, " + stats.get(Count.DROPPED) + " dropped");
        rows.put("resumes", stats.get(Count.RESUMES));
        if (plan.churn().isPresent()) {
            rows.put("rejoins", stats.get(Count.REJOINS));
        }
        rows.put("measured", round(measuredS, 10) + " s");
        rows.put("moves", stats.get(Count.MOVES));
        rows.put("corrections", stats.get(Count.CORRECTIONS) + inBrackets(refusals()));
        rows.put("hand-offs", stats.get(Count.HANDOFFS));
        rows.put("latency", describe(stats.latencyMs(), "p50 %.1f ms, p99 %.1f ms, max %.1f ms"));
        rows.put("error", describe(stats.errorM(), "p50 %.3f m, p99 %.3f m, max %.3f m"));
        rows.put("missing", pairsChecked() == 0 ? "not checked: no bot came into sight of another" : missing());
        rows.put("stale", stale());
        rows.put("in view", inView().map(mean -> mean + " per bot").orElse("no samples"));
        rows.put(
                "download",
                downBytesPerBotS().map(rate -> rate + " B/s per bot").orElse("no samples"));
        rows.put("important", importantMessages());
        rows.put("minor", stats.get(Count.DIRECT) + " direct, " + stats.get(Count.RELAYED) + " relayed");
        if (plan.cheat().isPresent()) {
            rows.put("cheats", cheats());
        }
        if (!counters.isEmpty()) {
            rows.put(
                    "counters",
                    counters.entrySet().stream()
                            .map(counter -> counter.getKey() + " " + counter.getValue())
                            .collect(Collectors.joining(", ")));
        }
        chaosResult.ifPresent(found -> rows.putAll(found.rows()));
        return rows;
    }

    /** One short line, for a run that is under way. */
    public String line() {
        String bots = connected + "/" + plan.count() + " bots";
        if (measuredS == 0) {
            return "ramp: " + bots;
        }
        long faults = stats.get(Count.DROPPED)
                + stats.get(Count.MISSING)
                + stats.get(Count.STALE)
                + stats.get(Count.CHEATS_ACCEPTED);
        return String.format(
                Locale.ROOT,
                "%.0fs%s: %s, %.0f in view, p99 %s, %d hand-offs, %d faults%s",
                measuredS,
                plan.duration().map(length -> "/" + length.toSeconds() + "s").orElse(""),
                bots,
                inView().orElse(0.0),
                stats.latencyMs()
                        .map(spread -> Math.round(spread.p99()) + " ms")
                        .orElse("-"),
                stats.get(Count.HANDOFFS),
                faults,
                stats.get(Count.CORRECTIONS) == 0 ? "" : ", " + stats.get(Count.CORRECTIONS) + " corrected");
    }

    private String importantMessages() {
        return stats.get(Count.PREDICTED) + " predicted, " + stats.get(Count.AWAITED) + " awaited, "
                + stats.get(Count.ROLLED_BACK) + " rolled back";
    }

    private String cheats() {
        return stats.get(Count.CHEATS_TRIED) + " tried, " + stats.get(Count.CHEATS_ACCEPTED) + " accepted";
    }

    private long missing() {
        return counted(Count.MISSING, Kind.MISSING);
    }

    private long stale() {
        return counted(Count.STALE, Kind.STALE);
    }

    private long pairsChecked() {
        return counted(Count.PAIRS_CHECKED, Kind.CHECK);
    }

    /** A count of errors. In a chaos run it leaves out those that the fault excuses. */
    private long counted(Count count, Kind kind) {
        return chaosResult.map(found -> found.impact().counted(kind)).orElse(stats.get(count));
    }

    private static void addFailure(List<String> failures, long count, String what, String detail) {
        if (count > 0) {
            failures.add(what + ": " + count + detail);
        }
    }

    /** A refusal's name without its prefix, such as {@code TOO_FAST}. */
    public static String nameOf(Refusal reason) {
        return reason.name().replace("REFUSAL_", "");
    }

    private Map<String, Long> refusals() {
        Map<String, Long> byName = new LinkedHashMap<>();
        stats.refusals().forEach((reason, count) -> byName.put(nameOf(reason), count));
        return byName;
    }

    private Optional<Double> inView() {
        return ratio((double) stats.get(Count.REPLICAS), stats.get(Count.AUDITS));
    }

    private Optional<Double> downBytesPerBotS() {
        return ratio(stats.get(Count.DOWN_BYTES) * 1e6, stats.get(Count.METERED_MICROS));
    }

    private static Optional<Double> ratio(double sum, long count) {
        return count == 0 ? Optional.empty() : Optional.of(round(sum / count, 10));
    }

    private static void put(ObjectNode json, Optional<Spread> spread, int scale) {
        json.put("p50", spread.map(value -> round(value.p50(), scale)).orElse(null));
        json.put("p99", spread.map(value -> round(value.p99(), scale)).orElse(null));
        json.put("max", spread.map(value -> round(value.max(), scale)).orElse(null));
        json.put("samples", spread.map(Spread::samples).orElse(0L));
    }

    private static String describe(Optional<Spread> spread, String format) {
        return spread.map(value -> String.format(Locale.ROOT, format, value.p50(), value.p99(), value.max()))
                .orElse("no samples");
    }

    /** How many bots are not connected, by cause. */
    private Map<String, Long> absences() {
        Map<String, Long> causes = new LinkedHashMap<>(stats.disconnects());
        long lost = causes.values().stream().mapToLong(Long::longValue).sum();
        if (connected + lost < plan.count()) {
            causes.put("not yet in when the run ended", plan.count() - connected - lost);
        }
        return causes;
    }

    private static String inBrackets(Map<String, Long> counts) {
        return counts.isEmpty()
                ? ""
                : counts.entrySet().stream()
                        .map(entry -> entry.getValue() + " x " + entry.getKey())
                        .collect(Collectors.joining("; ", " (", ")"));
    }

    private static double round(double value, int scale) {
        return Math.rint(value * scale) / scale;
    }
}
