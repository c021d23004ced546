package dev.plesio.bots.measure;

import dev.plesio.bots.measure.Stats.Count;
import dev.plesio.bots.measure.Stats.Spread;
import java.util.ArrayList;
import java.util.List;

/**
 * A run's figures as a time series. Steps start at one second, and double in length whenever there are too many, so a
 * run of any length fits. Thread-safe.
 */
public final class StatsHistory {
    /** The figures of the step that ended {@code endS} after the ramp. One without any sample is NaN. */
    public record Step(
            double endS,
            double latencyP50Ms,
            double latencyP99Ms,
            double errorP50M,
            double errorP99M,
            double inView,
            double downBytesPerBotS) {

        /** Merges two steps. Percentiles cannot be combined, so the worse is kept, and no spike is lost. */
        Step joinedTo(Step next) {
            return new Step(
                    next.endS,
                    worse(latencyP50Ms, next.latencyP50Ms),
                    worse(latencyP99Ms, next.latencyP99Ms),
                    worse(errorP50M, next.errorP50M),
                    worse(errorP99M, next.errorP99M),
                    (inView + next.inView) / 2,
                    (downBytesPerBotS + next.downBytesPerBotS) / 2);
        }

        private static double worse(double a, double b) {
            return Double.isNaN(a) || b > a ? b : a;
        }
    }

    static final int MAX_STEPS = 600;

    private final List<Step> steps = new ArrayList<>();
    private Stats before = new Stats();
    private long stepS = 1;

    /** When the step that is under way ends, in seconds after the ramp. */
    public synchronized long nextS() {
        return (steps.size() + 1) * stepS;
    }

    /** Ends that step, given the totals of the whole run so far. It keeps the argument, so do not change it later. */
    public synchronized void add(Stats soFar) {
        Stats step = soFar.since(before);
        before = soFar;
        steps.add(new Step(
                (double) nextS(),
                step.latencyMs().map(Spread::p50).orElse(Double.NaN),
                step.latencyMs().map(Spread::p99).orElse(Double.NaN),
                step.errorM().map(Spread::p50).orElse(Double.NaN),
                step.errorM().map(Spread::p99).orElse(Double.NaN),
                (double) step.get(Count.REPLICAS) / step.get(Count.AUDITS),
                step.get(Count.DOWN_BYTES) * 1e6 / step.get(Count.METERED_MICROS)));
        if (steps.size() == MAX_STEPS) {
            for (int i = 0; i < MAX_STEPS / 2; i++) {
                steps.set(i, steps.get(2 * i).joinedTo(steps.get(2 * i + 1)));
            }
            steps.subList(MAX_STEPS / 2, MAX_STEPS).clear();
            stepS *= 2;
        }
    }

    public synchronized List<Step> steps() {
        return List.copyOf(steps);
    }
}
