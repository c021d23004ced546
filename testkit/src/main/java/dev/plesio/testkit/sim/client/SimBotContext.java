package dev.plesio.testkit.sim.client;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** What the bots of one world share, as those of one run do: each other's ids, and the game's counters. */
public final class SimBotContext {
    final Set<Long> ids = new LinkedHashSet<>();
    final Map<String, Long> counters = new HashMap<>();

    public Map<String, Long> counters() {
        return Map.copyOf(counters);
    }
}
