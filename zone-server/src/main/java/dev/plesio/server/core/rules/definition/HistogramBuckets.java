package dev.plesio.server.core.rules.definition;

import dev.plesio.game.Metrics;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.stream.IntStream;

/** A histogram with fixed buckets. Thread-safe. */
public final class HistogramBuckets implements Metrics.Histogram {
    private final double[] bounds;
    private final AtomicLongArray counts;
    private final DoubleAdder sum = new DoubleAdder();

    /** Takes the buckets' upper bounds in ascending order. */
    public HistogramBuckets(double... bounds) {
        this.bounds = bounds.clone();
        this.counts = new AtomicLongArray(bounds.length + 1);
    }

    /** Ignores NaN and infinity, which would corrupt the sum permanently. */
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

    /** The count in each bucket, not cumulative. The last is for values above the highest bound. */
    public long[] counts() {
        return IntStream.range(0, counts.length()).mapToLong(counts::get).toArray();
    }

    public double sum() {
        return sum.sum();
    }
}
