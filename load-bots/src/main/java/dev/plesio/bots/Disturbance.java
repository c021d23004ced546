package dev.plesio.bots;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;

/** Something that is done to the servers while bots play on them. */
public interface Disturbance {
    /** One word, for the report. */
    String name();

    /** How long after the ramp it begins. */
    Duration delay();

    /**
     * Does it, and returns once it is over. If interrupted, it undoes what it can.
     *
     * @param events is told of each step, in words
     * @return what the servers did wrong, in words
     */
    List<String> inflict(Consumer<String> events) throws InterruptedException;
}
