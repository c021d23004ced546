package dev.plesio.bots.bench.load;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** The players of one load, as a benchmark controls them. */
public interface Load extends AutoCloseable {
    /** Logs players in at a steady rate until this many have entered, and returns whether they did in time. */
    boolean admit(int total, double perS, Duration limit);

    /** Runs the load until a condition holds, and returns whether it did in time. */
    boolean runUntil(BooleanSupplier done, Duration limit);

    default void runFor(Duration time) {
        runUntil(() -> false, time);
    }

    /** Forgets all that has been observed so far. */
    void begin();

    /** What has been observed since {@link #begin}. Bytes and packets are per bot. */
    Observed end();

    /** Logs everyone out, and returns whether the server is left without players. */
    boolean logOutAll();

    @Override
    void close();
}
