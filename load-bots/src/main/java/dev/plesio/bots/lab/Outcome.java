package dev.plesio.bots.lab;

import dev.plesio.client.smoothing.Smoother;
import java.util.List;

/** One way of drawing a trace, and how well it did. */
record Outcome(String name, List<Feed> feeds, Smoother smoother, Distances error, Distances jolt) {
    static Outcome of(String name, List<Feed> feeds, Smoother smoother) {
        return new Outcome(name, feeds, smoother, Distances.errors(feeds, smoother), Distances.jolts(feeds, smoother));
    }

    long updates() {
        return feeds.stream().mapToLong(feed -> feed.arrivals().size()).sum();
    }
}
