package dev.plesio.server.core.rules.definition;

import dev.plesio.game.Metrics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.DoubleSupplier;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The metrics that a game has declared. */
public final class GameMetrics implements Metrics {
    private static final int MAX_METERS = 1_000;
    private static final int MAX_CHARACTERS = 64;
    private static final int MAX_BOUNDS = 32;
    private static final Pattern SNAKE_CASE = Pattern.compile("[a-z][a-z0-9]*(_[a-z0-9]+)*");

    /** Suffixes that have a special meaning in Prometheus. */
    private static final Pattern RESERVED_SUFFIX = Pattern.compile("(.*_)?(total|count|sum|bucket|created|info)");

    private static final Set<String> RESERVED_LABELS = Set.of("le", "quantile", "job", "instance");

    /**
     * One counter, gauge or histogram.
     *
     * @param buckets null unless it is a histogram
     */
    public record Meter(
            String name,
            String help,
            Map<String, String> labels,
            DoubleSupplier value,
            boolean isCounter,
            @Nullable HistogramBuckets buckets) {
        /** The current value. For a histogram, the number of recorded values. */
        public double read() {
            return value.getAsDouble();
        }
    }

    private final List<Meter> meters = new ArrayList<>();
    private volatile boolean complete;

    @Override
    public Counter counter(String name, String help, Map<String, String> labels) {
        labels.forEach((key, value) -> require(
                isName(key) && !RESERVED_LABELS.contains(key) && !value.isEmpty() && value.length() <= MAX_CHARACTERS,
                name,
                "has the label " + key + ". A key is spelt as a name is, and is none of le, quantile, job"
                        + " and instance. A value has 1 to " + MAX_CHARACTERS + " characters"));
        LongAdder sum = new LongAdder();
        declare(new Meter(name, help, Map.copyOf(labels), sum::doubleValue, true, null));
        return amount -> {
            if (amount < 0) {
                throw new IllegalArgumentException("the counter " + name + " cannot fall, as by " + amount);
            }
            sum.add(amount);
        };
    }

    @Override
    public void gauge(String name, String help, DoubleSupplier value) {
        declare(new Meter(name, help, Map.of(), value, false, null));
    }

    @Override
    public Histogram histogram(String name, String help, double... bounds) {
        DoubleStream rising =
                DoubleStream.of(bounds).filter(Double::isFinite).distinct().sorted();
        boolean valid = bounds.length > 0 && bounds.length <= MAX_BOUNDS && Arrays.equals(bounds, rising.toArray());
        require(valid, name, "needs 1 to " + MAX_BOUNDS + " finite bounds that rise");
        HistogramBuckets buckets = new HistogramBuckets(bounds);
        DoubleSupplier recorded = () -> (double) LongStream.of(buckets.counts()).sum();
        declare(new Meter(name, help, Map.of(), recorded, false, buckets));
        return buckets;
    }

    public List<Meter> all() {
        return List.copyOf(meters);
    }

    /** Rejects all later declarations. */
    void complete() {
        complete = true;
    }

    private void declare(Meter meter) {
        String name = meter.name();
        if (complete) {
            throw new IllegalStateException("the metric " + name + " must be declared while the game defines itself");
        }
        require(
                isName(name) && !RESERVED_SUFFIX.matcher(name).matches(),
                name,
                "needs a name of up to " + MAX_CHARACTERS + " of a-z, 0-9 and _, which does not end in total,"
                        + " count, sum, bucket, created or info");
        require(!meter.help().isBlank(), name, "needs a help text");
        require(
                meters.stream().allMatch(other -> !other.name().equals(name) || differOnlyInLabelValues(meter, other)),
                name,
                "is declared twice. Counters of one name need one help text, the same keys of labels, and other values");
        require(meters.size() < MAX_METERS, name, "is one more than the " + MAX_METERS + " that a game may have");
        meters.add(meter);
    }

    private static boolean differOnlyInLabelValues(Meter one, Meter other) {
        return one.help().equals(other.help())
                && one.labels().keySet().equals(other.labels().keySet())
                && !one.labels().equals(other.labels());
    }

    private static boolean isName(String text) {
        return text.length() <= MAX_CHARACTERS && SNAKE_CASE.matcher(text).matches();
    }

    private static void require(boolean valid, String name, String fault) {
        DefinitionException.require(valid, "the metric \"" + name + "\" " + fault);
    }
}
