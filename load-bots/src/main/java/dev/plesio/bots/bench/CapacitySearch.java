package dev.plesio.bots.bench;

import java.util.OptionalInt;

/** Searches for the most players that a server holds: it doubles or halves the load, and then bisects to within 5%. */
final class CapacitySearch {
    private static final double PRECISION = 0.05;
    private static final int STEP = 10;

    private final int first;
    private int held;
    private int failed;

    CapacitySearch(int first) {
        this.first = first;
    }

    /** Empty once the capacity is known, or lies outside what a benchmark can ask for. */
    OptionalInt next() {
        if (failed == 0) {
            return held >= BenchPlan.MAX_PLAYERS
                    ? OptionalInt.empty()
                    : OptionalInt.of(held == 0 ? first : Math.min(BenchPlan.MAX_PLAYERS, 2 * held));
        }
        int middle = (held + failed) / 2 / STEP * STEP;
        return middle <= held || middle < BenchPlan.MIN_PLAYERS || failed - held <= PRECISION * held
                ? OptionalInt.empty()
                : OptionalInt.of(middle);
    }

    void note(int players, boolean wasHeld) {
        if (wasHeld) {
            held = players;
        } else {
            failed = players;
        }
    }
}
