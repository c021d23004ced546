package dev.plesio.bots.page;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Locale;

/** One plot of a {@link Page}, as the data that {@code plots.js} draws. */
public final class Plot {
    /** What the axes mean. */
    public enum Kind {
        /** Lines over a rising x, with y from zero. */
        LINES,
        /** The same on two logarithmic axes, with each point marked. */
        LOG_LOG,
        /** Lines over percentiles, spread so that each further nine gets the same width. */
        PERCENTILES,
        /** Paths seen from above, with both axes to one scale. */
        PATHS
    }

    /** How a series is drawn. */
    public enum Stroke {
        /** A line in the next colour. */
        COLOUR,
        /** A broad grey line, for the reference that the other series are compared with. */
        REFERENCE,
        /** Unjoined points in the next colour, on a plot of paths. */
        DOTS
    }

    private static final double SCALE = 10_000;

    private final ObjectNode json = JsonNodeFactory.instance.objectNode();
    private final ArrayNode series = json.putArray("series");
    private final String title;

    public Plot(Kind kind, String title, String xLabel, String yLabel) {
        this.title = title;
        json.put("kind", kind.name().toLowerCase(Locale.ROOT)).put("x", xLabel).put("y", yLabel);
    }

    public Plot add(String name, double[] xs, double[] ys) {
        return add(name, Stroke.COLOUR, xs, ys);
    }

    /** A y that is not finite leaves a gap. */
    public Plot add(String name, Stroke stroke, double[] xs, double[] ys) {
        ObjectNode added =
                series.addObject().put("name", name).put("stroke", stroke.name().toLowerCase(Locale.ROOT));
        fill(added.putArray("x"), xs);
        fill(added.putArray("y"), ys);
        return this;
    }

    String title() {
        return title;
    }

    boolean isEmpty() {
        return series.valueStream().flatMap(one -> one.get("y").valueStream()).allMatch(value -> value.isNull());
    }

    String json() {
        return json.toString();
    }

    private static void fill(ArrayNode array, double[] values) {
        for (double value : values) {
            if (Double.isFinite(value)) {
                array.add(Math.rint(value * SCALE) / SCALE);
            } else {
                array.addNull();
            }
        }
    }
}
