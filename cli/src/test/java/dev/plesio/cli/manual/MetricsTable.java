package dev.plesio.cli.manual;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Generates the tables of metrics from what a node serves at {@code /metrics}. */
record MetricsTable(String scrape) {
    private static final Pattern LABEL = Pattern.compile("(\\w+)=\"([^\"]*)\"");

    /** The table for one Prometheus type, such as {@code gauge}. */
    String of(String type) {
        return GeneratedSections.header("Name", "Meaning")
                + Pattern.compile("# HELP (plesio_\\w+) (.*)\n# TYPE \\1 " + type + "\n")
                        .matcher(scrape)
                        .results()
                        .map(metric -> GeneratedSections.row(
                                "`" + metric.group(1) + "`", metric.group(2) + labelsOf(metric.group(1))))
                        .collect(Collectors.joining());
    }

    /** Only reasons are listed with their values, since those of the other labels depend on the game. */
    private String labelsOf(String name) {
        List<MatchResult> labels = scrape.lines()
                .filter(line -> line.startsWith(name + "{"))
                .flatMap(line -> LABEL.matcher(line).results())
                .toList();
        if (labels.isEmpty()) {
            return "";
        }
        boolean byReason = labels.stream().allMatch(label -> label.group(1).equals("reason"));
        return labels.stream()
                .map(label -> "`" + label.group(byReason ? 2 : 1) + "`")
                .distinct()
                .collect(Collectors.joining(", ", byReason ? " By `reason`: " : " Labels: ", "."));
    }
}
