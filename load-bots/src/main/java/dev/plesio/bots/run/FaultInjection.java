package dev.plesio.bots.run;

import dev.plesio.bots.impact.FaultScope;
import dev.plesio.bots.impact.Placement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A fault that is injected into the servers while bots play on them. */
public interface FaultInjection {
    /** Waits until the bots have recovered from the fault so far. After that, it excuses no further errors. */
    interface Recovery {
        void await() throws InterruptedException;
    }

    /** One word, for the report. */
    String name();

    /** How long after the ramp it begins. */
    Duration delay();

    /** The longest that a bot may wait for its zone, if there is a limit. */
    Optional<Duration> maxOutage();

    /** Asks the nodes which zone and player actors they run. Nodes are numbered in the order of the plan's URLs. */
    Placement placement();

    /**
     * Injects the fault, and returns once it is over. If interrupted, it undoes what it can.
     *
     * @param events is given a description of each step
     * @param recovery to call if the servers recover long before the fault ends
     */
    void inject(Consumer<String> events, Recovery recovery) throws InterruptedException;

    /** The nodes and links that were lost since the last call, to the fault itself or by a node's exit. */
    FaultScope takeScope();

    /** Descriptions of what the servers have done wrong since the fault began. */
    List<String> failures();
}
