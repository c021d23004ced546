package dev.plesio.testkit.sim.client;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** What the bots of one world share, as in a load run: each other's ids, and the scripts' counters. */
public final class SimBotContext {
    final Set<Long> ids = new LinkedHashSet<>();
    final Map<String, Long> counters = new HashMap<>();

    public Map<String, Long> counters() {
        return Map.copyOf(counters);
    }
}
