package dev.plesio.bots.page;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** The percentiles at which a distribution is plotted: from 0 to 99.9, ever closer together towards the tail. */
public final class Percentiles {
    private static final int NINES = 3;
    private static final int STEPS_PER_NINE = 20;

    private Percentiles() {}

    /** Adds a distribution, given as its value at a percentile, to a plot of {@link Plot.Kind#PERCENTILES}. */
    public static Plot add(Plot plot, String name, Plot.Stroke stroke, DoubleUnaryOperator valueAt) {
        double[] percentiles = IntStream.rangeClosed(0, NINES * STEPS_PER_NINE)
                .mapToDouble(step -> 100 - 100 * Math.pow(10, -(double) step / STEPS_PER_NINE))
                .toArray();
        return plot.add(
                name,
                stroke,
                percentiles,
                Arrays.stream(percentiles).map(valueAt).toArray());
    }
}
