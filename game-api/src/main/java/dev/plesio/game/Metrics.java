package dev.plesio.game;

import java.util.Map;
import java.util.function.DoubleSupplier;

/**
 * A game's own metrics, which each node serves at {@code /metrics} with {@code game_} before their names. All are declared
 * while the game defines itself, so players cannot make their number grow. Any thread may use them, and what a rule has
 * counted stands even if it then throws.
 *
 * <p>A name is words of a-z and 0-9 joined by {@code _}, and ends in its unit if it has one: {@code queue_wait_seconds}.
 */
public interface Metrics {
    /** A total that only rises. */
    interface Counter {
        /** The amount is zero or more. */
        void add(long amount);

        default void increment() {
            add(1);
        }
    }

    /** Counts values by their size. */
    interface Histogram {
        void record(double value);
    }

    /** It is served with {@code _total} after its name. */
    default Counter counter(String name, String help) {
        return counter(name, help, Map.of());
    }

    /** One of several that share a name, a help text and the keys of their labels. */
    Counter counter(String name, String help, Map<String, String> labels);

    /** The value is read at each scrape, on a thread that runs no rules. */
    void gauge(String name, String help, DoubleSupplier value);

    /** The upper bounds of its buckets are 1 to 32 rising numbers. */
    Histogram histogram(String name, String help, double... bounds);
}
