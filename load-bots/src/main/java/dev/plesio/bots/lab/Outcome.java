package dev.plesio.bots.lab;

import dev.plesio.client.smoothing.Smoother;
import java.util.List;

/** One way of drawing a trace, and how well it did. */
record Outcome(String name, List<ReceivedMotions> feeds, Smoother smoother, Distances error, Distances jolt) {
    static Outcome of(String name, List<ReceivedMotions> receivedMotions, Smoother smoother) {
        return new Outcome(
                name,
                receivedMotions,
                smoother,
                Distances.errors(receivedMotions, smoother),
                Distances.jolts(receivedMotions, smoother));
    }

    long updates() {
        return feeds.stream()
                .mapToLong(receivedMotions -> receivedMotions.arrivals().size())
                .sum();
    }
}
