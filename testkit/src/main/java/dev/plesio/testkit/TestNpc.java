package dev.plesio.testkit;

import dev.plesio.game.Npc;
import dev.plesio.game.Rules;

/** An NPC in a {@link TestWorld}. */
public final class TestNpc extends TestEntity {
    TestNpc(TestWorld world, long id) {
        super(world, id);
    }

    /** Runs a rule supplied by the test on this NPC, then waits for {@linkplain TestWorld propagation}. */
    public void arrange(Rules.EntityRule<Npc> rule) {
        world.arrange(this, (zone, npc) -> rule.run(zone, (Npc) npc));
    }

    @Override
    public String toString() {
        return "NPC " + id();
    }
}
