package dev.plesio.testkit.sim;

import dev.plesio.game.Rules;
import dev.plesio.game.Subject;
import dev.plesio.protocol.terrain.Vec3;

/** Runs a test's own rules in a simulation, as the game's are run. */
public final class Backstage {
    /** What a {@link dev.plesio.server.game.RuleLog} is told that such a rule is called. */
    public static final String RULE = "the test";

    private final Simulation sim;

    public Backstage(Simulation sim) {
        this.sim = sim;
    }

    /** Runs the simulation until the entity's zone has been able to run the rule. */
    public void runFor(long id, Rules.EntityRule<Subject> rule) {
        boolean[] ran = {false};
        sim.runUntil(() -> {
            if (sim.owned(id).or(() -> sim.cluster.transit.find(id)).isEmpty()) {
                throw new AssertionError("entity " + id + " was gone before the test's rule could run");
            }
            sim.owned(id)
                    .ifPresent(avatar -> sim.cluster.zones.step(
                            avatar.zone(), (zone, nowMs) -> ran[0] = zone.perform(RULE, id, rule, nowMs)));
            return ran[0];
        });
    }

    /** Runs the rule at a position in the main world, at once. */
    public void runAt(Vec3 position, Rules.ZoneRule rule) {
        if (!sim.world().terrain().contains(position)) {
            throw new IllegalArgumentException(position + " is outside the world");
        }
        sim.cluster.zones.step(sim.world().grid().zoneAt(position), (zone, nowMs) -> zone.perform(RULE, rule, nowMs));
    }
}
