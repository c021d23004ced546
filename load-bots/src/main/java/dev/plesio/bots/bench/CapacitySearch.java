package dev.plesio.bots.bench;

import java.util.OptionalInt;

/**
 * Searches for the most players that a server holds. It changes the first load by a fifth, then doubles or halves it, and
 * then bisects to within 5%. So a capacity within a fifth of the first load takes four loads in all.
 */
final class CapacitySearch {
    private static final double PRECISION = 0.05;
    private static final int STEP = 10;
    private static final double FIRST_FACTOR = 1.2;

    private final int first;
    private int held;
    private int failed;
    private double factor;

    CapacitySearch(int first) {
        this.first = first;
    }

    /** Empty once the capacity is known, or lies outside what a benchmark can ask for. */
    OptionalInt next() {
        if (held == 0 && failed == 0) {
            return OptionalInt.of(first);
        }
        double wanted = failed == 0 ? held * factor : held == 0 ? failed / factor : Math.sqrt((double) held * failed);
        int load = Math.max(
                BenchPlan.MIN_PLAYERS, Math.min(BenchPlan.MAX_PLAYERS, (int) Math.round(wanted / STEP) * STEP));
        boolean isKnown = load <= held || (failed > 0 && (load >= failed || failed - held <= PRECISION * held));
        return isKnown ? OptionalInt.empty() : OptionalInt.of(load);
    }

    void note(int players, boolean wasHeld) {
        factor = players == first ? FIRST_FACTOR : 2;
        if (wasHeld) {
            held = players;
        } else {
            failed = players;
        }
    }
}
