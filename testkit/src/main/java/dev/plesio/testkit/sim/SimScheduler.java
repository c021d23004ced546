package dev.plesio.testkit.sim;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** The fake clock and its queue of steps. Steps that are due at the same time run in the order they were scheduled. */
public final class SimScheduler {
    private record Step(long timeMs, long order, Runnable action) {}

    private final PriorityQueue<Step> steps =
            new PriorityQueue<>(Comparator.comparingLong(Step::timeMs).thenComparingLong(Step::order));
    private long nowMs;
    private long planned;

    SimScheduler(long startMs) {
        nowMs = startMs;
    }

    public long nowMs() {
        return nowMs;
    }

    public void at(long timeMs, Runnable action) {
        steps.add(new Step(Math.max(nowMs, timeMs), planned++, action));
    }

    /** Repeats an action for as long as it returns true. */
    public void every(LongSupplier periodMs, BooleanSupplier action) {
        at(nowMs + periodMs.getAsLong(), () -> {
            if (action.getAsBoolean()) {
                every(periodMs, action);
            }
        });
    }

    /** Runs steps until the condition holds or the time limit is reached. Returns whether the condition holds. */
    public boolean runUntil(BooleanSupplier done, long limitMs) {
        while (!done.getAsBoolean()) {
            if (steps.isEmpty() || steps.element().timeMs > limitMs) {
                nowMs = limitMs;
                return false;
            }
            Step step = steps.remove();
            nowMs = step.timeMs;
            step.action.run();
        }
        return true;
    }
}
