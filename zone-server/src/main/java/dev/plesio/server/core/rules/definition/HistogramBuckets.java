package dev.plesio.server.core.rules.definition;

import dev.plesio.game.Metrics;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.stream.IntStream;

/** Counts values by their size, from any thread. */
public final class HistogramBuckets implements Metrics.Histogram {
    private final double[] bounds;
    private final AtomicLongArray counts;
    private final DoubleAdder sum = new DoubleAdder();

    /** The upper bounds rise. */
    public HistogramBuckets(double... bounds) {
        this.bounds = bounds.clone();
        this.counts = new AtomicLongArray(bounds.length + 1);
    }

    /** What is not finite is left out, since it would spoil the sum for good. */
    @Override
    public void record(double value) {
        if (Double.isFinite(value)) {
            int bucket = 0;
            while (bucket < bounds.length && value > bounds[bucket]) {
                bucket++;
            }
            counts.incrementAndGet(bucket);
            sum.add(value);
        }
    }

    public double[] bounds() {
        return bounds.clone();
    }

    /** One for the values up to each bound and above the one before, and a last for those above all. */
    public long[] counts() {
        return IntStream.range(0, counts.length()).mapToLong(counts::get).toArray();
    }

    public double sum() {
        return sum.sum();
    }
}
