package dev.plesio.game;

import java.util.Map;
import java.util.function.DoubleSupplier;

/**
 * Declares a game's own Prometheus metrics. Each node serves its values at {@code /metrics}, with the prefix
 * {@code game_}.
 *
 * <p>Declare all metrics and label values in {@link Game#define}, so that players cannot create new series. Any thread
 * may update them, and an update is kept even if its rule then throws.
 *
 * <p>A name consists of a-z and 0-9, with {@code _} between words. End it with its unit, as in
 * {@code queue_wait_seconds}.
 */
public interface Metrics {
    /** A total that never decreases. */
    interface Counter {
        /** Adds an amount, which must not be negative. */
        void add(long amount);

        default void increment() {
            add(1);
        }
    }

    /** Counts values in buckets. */
    interface Histogram {
        void record(double value);
    }

    /** Declares a counter. It is served with the suffix {@code _total}. */
    default Counter counter(String name, String help) {
        return counter(name, help, Map.of());
    }

    /** Declares one series of a labelled counter. All series of one name need the same help text and label keys. */
    Counter counter(String name, String help, Map<String, String> labels);

    /** Declares a gauge. The supplier is called on each scrape, on a thread that runs no rules. */
    void gauge(String name, String help, DoubleSupplier value);

    /** Declares a histogram, with 1 to 32 upper bounds of buckets in ascending order. */
    Histogram histogram(String name, String help, double... bounds);
}
