package dev.plesio.examples.arena.combat;

import dev.plesio.game.Metrics;
import java.util.Map;

/** Prometheus metrics for deaths and damage. */
public record CombatMetrics(Metrics.Counter fighters, Metrics.Counter wolves, Metrics.Histogram damage) {
    public static CombatMetrics declare(Metrics metrics) {
        String help = "Deaths in the arena.";
        return new CombatMetrics(
                metrics.counter("deaths", help, Map.of("victim", "fighter")),
                metrics.counter("deaths", help, Map.of("victim", "wolf")),
                metrics.histogram("hit_damage", "The damage of each hit on a fighter or a wolf.", 10, 20, 30, 50));
    }
}
