package dev.plesio.bots.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** The results of a benchmark. Each server is reported at the highest load that it held, or else at its lowest. */
public final class BenchReport {
    static final String PLESIO = "plesio";
    static final String FEW = "few_players";
    static final String ONE_NODE = "one_node";
    static final String THREE_NODES = "three_nodes";
    static final String WIDE_WORLD = "wide_world";
    static final String FLOOR = "floor";
    static final String COLYSEUS_TUNED = "colyseus_tuned";
    static final String COLYSEUS_IDIOMATIC = "colyseus_idiomatic";

    private final BenchPlan plan;
    private final Map<String, List<LoadResult>> results;

    BenchReport(BenchPlan plan, Map<String, List<LoadResult>> results) {
        this.plan = plan;
        this.results = new LinkedHashMap<>(results);
    }

    /**
     * Slowness is a result, not a failure. Only Plesio's errors are failures, and a search in which no load was held.
     */
    public List<String> failures() {
        List<String> failures = new ArrayList<>();
        for (String name : results.keySet()) {
            LoadResult best = best(name).orElseThrow();
            if (!name.startsWith("colyseus")) {
                best.faults().forEach(fault -> failures.add(name + ": " + fault));
                if (plan.searches() && !best.held()) {
                    failures.add(name + ": held none of the loads");
                }
            }
        }
        return failures;
    }

    public ObjectNode json() {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        json.put("workload", plan.workload().name().toLowerCase(Locale.ROOT));
        results.forEach((name, loads) -> {
            ObjectNode server = best(name).orElseThrow().json();
            server.put("limited_by_generator", isLimitedByGenerator(loads));
            ArrayNode all = server.putArray("loads");
            loads.stream().sorted(Comparator.comparingInt(LoadResult::players)).forEach(load -> all.add(load.json()));
            json.set(name, server);
        });
        ratios().forEach(json.putObject("ratios")::put);
        json.put("passed", failures().isEmpty());
        failures().forEach(json.putArray("failures")::add);
        return json;
    }

    /** A table for people, with a column for each server and a row for each key of the JSON. */
    public String text() {
        Map<String, StringBuilder> rows = new LinkedHashMap<>();
        for (String name : results.keySet()) {
            addCell(rows, "", name);
            addCells(rows, "", best(name).orElseThrow().json());
        }
        rows.remove("limited_by_generator");
        StringBuilder text = new StringBuilder();
        rows.values().forEach(row -> text.append(row).append(System.lineSeparator()));
        ratios().forEach((name, ratio) -> text.append(String.format(Locale.ROOT, "%n%-40s%6.2f", name, ratio)));
        results.forEach((name, loads) -> {
            if (isLimitedByGenerator(loads)) {
                text.append(String.format("%nThe generator was the limit, so %s may hold more.", name));
            }
        });
        text.append(String.format(failures().isEmpty() ? "%nPassed.%n" : "%nFailed:%n"));
        failures().forEach(failure -> text.append(String.format("  %s%n", failure)));
        return text.toString();
    }

    private Optional<LoadResult> best(String name) {
        List<LoadResult> loads = results.getOrDefault(name, List.of());
        Comparator<LoadResult> bySize = Comparator.comparingInt(LoadResult::players);
        return loads.stream()
                .filter(LoadResult::held)
                .max(bySize)
                .or(() -> loads.stream().min(bySize));
    }

    /** Decided by the lowest load that was not held. */
    private static boolean isLimitedByGenerator(List<LoadResult> loads) {
        return loads.stream()
                .filter(load -> !load.held())
                .min(Comparator.comparingInt(LoadResult::players))
                .filter(LoadResult::isLimitedByGenerator)
                .isPresent();
    }

    private Map<String, Double> ratios() {
        Map<String, Double> ratios = new LinkedHashMap<>();
        ToDoubleFunction<LoadResult> memory = load -> load.liveKbPerPlayer().orElse(Double.NaN);
        for (String other : List.of(COLYSEUS_TUNED, COLYSEUS_IDIOMATIC)) {
            if (plan.searches()) {
                compare(ratios, "players", PLESIO, other, LoadResult::players);
            } else if (best(PLESIO).map(LoadResult::players).equals(best(other).map(LoadResult::players))) {
                compare(ratios, "cpu", PLESIO, other, LoadResult::cpuMsPerPlayerS);
            }
        }
        for (List<String> pair :
                List.of(List.of(PLESIO, FEW), List.of(THREE_NODES, ONE_NODE), List.of(WIDE_WORLD, ONE_NODE))) {
            compare(ratios, "cpu", pair.get(0), pair.get(1), LoadResult::cpuMsPerPlayerS);
            compare(ratios, "memory", pair.get(0), pair.get(1), memory);
        }
        return ratios;
    }

    /** A server that is overloaded skips work, so only loads that were held can be compared. */
    private void compare(
            Map<String, Double> ratios, String what, String one, String other, ToDoubleFunction<LoadResult> figure) {
        best(one)
                .filter(LoadResult::held)
                .flatMap(over -> best(other)
                        .filter(LoadResult::held)
                        .map(under -> figure.applyAsDouble(over) / figure.applyAsDouble(under)))
                .filter(Double::isFinite)
                .ifPresent(ratio -> ratios.put(what + "_" + one + "_to_" + other, LoadResult.round(ratio, 100)));
    }

    private static void addCells(Map<String, StringBuilder> rows, String prefix, JsonNode figures) {
        for (Map.Entry<String, JsonNode> figure : figures.properties()) {
            JsonNode value = figure.getValue();
            if (value.isObject()) {
                addCells(rows, figure.getKey() + ".", value);
            } else {
                addCell(rows, prefix + figure.getKey(), value.isNull() ? "-" : value.asText());
            }
        }
    }

    private static void addCell(Map<String, StringBuilder> rows, String row, String value) {
        rows.computeIfAbsent(row, name -> new StringBuilder(String.format("%-24s", name)))
                .append(String.format("%19s", value));
    }
}
