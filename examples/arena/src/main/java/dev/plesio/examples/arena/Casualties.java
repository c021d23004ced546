package dev.plesio.examples.arena;

import dev.plesio.game.Metrics;
import java.util.Map;

/** The arena's own metrics. */
record Casualties(Metrics.Counter fighters, Metrics.Counter wolves, Metrics.Histogram damage) {
    static Casualties declare(Metrics metrics) {
        String help = "Deaths in the arena.";
        return new Casualties(
                metrics.counter("deaths", help, Map.of("victim", "fighter")),
                metrics.counter("deaths", help, Map.of("victim", "wolf")),
                metrics.histogram("hit_damage", "The damage of each hit on a fighter or a wolf.", 10, 20, 30, 50));
    }
}
