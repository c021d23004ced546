package dev.plesio.bots.lab;

import dev.plesio.client.smoothing.Smoother;
import java.util.List;

/** One method of drawing a trace, and its errors. */
record ReplayResult(
        String name, List<ReceivedMotions> feeds, Smoother smoother, DistanceHistogram error, DistanceHistogram jolt) {
    static ReplayResult of(String name, List<ReceivedMotions> receivedMotions, Smoother smoother) {
        return new ReplayResult(
                name,
                receivedMotions,
                smoother,
                DistanceHistogram.errors(receivedMotions, smoother),
                DistanceHistogram.jolts(receivedMotions, smoother));
    }

    long updates() {
        return feeds.stream()
                .mapToLong(receivedMotions -> receivedMotions.arrivals().size())
                .sum();
    }
}
