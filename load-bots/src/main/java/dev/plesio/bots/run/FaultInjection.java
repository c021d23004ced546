package dev.plesio.bots.run;

import dev.plesio.bots.impact.Placement;
import dev.plesio.bots.impact.Separation;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Something that is done to the servers while bots play on them. */
public interface FaultInjection {
    /** Returns once the bots have recovered from what the servers have lacked so far, which then excuses nothing more. */
    interface Recovery {
        void await() throws InterruptedException;
    }

    /** One word, for the report. */
    String name();

    /** How long after the ramp it begins. */
    Duration delay();

    /** The longest that a bot may wait for its zone, if there is a limit. */
    Optional<Duration> maxOutage();

    /** Asks the servers where their zones and Players run. They are numbered in the order of the plan's URLs. */
    Placement placement();

    /**
     * Does it, and returns once it is over. If interrupted, it undoes what it can.
     *
     * @param events is told of each step, in words
     * @param recovery for a disturbance that the servers get over long before it ends
     */
    void inflict(Consumer<String> events, Recovery recovery) throws InterruptedException;

    /** What the servers have lacked since the last call: through the disturbance itself, or by a node's exit. */
    Separation takeSeparation();

    /** What the servers have done wrong since it began, in words. */
    List<String> failures();
}
