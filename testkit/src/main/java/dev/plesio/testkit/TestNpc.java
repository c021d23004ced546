package dev.plesio.testkit;

import dev.plesio.game.Npc;
import dev.plesio.game.Rules;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.testkit.sim.EntityLookup;

/** An NPC in a {@link TestWorld}. */
public final class TestNpc extends TestEntity {
    private final WorldKey spawnedIn;

    TestNpc(TestWorld world, long id) {
        super(world, id);
        this.spawnedIn = world.lookup.find(id).map(EntityLookup.Entry::world).orElse(WorldKey.MAIN);
    }

    /** Runs a rule supplied by the test on this NPC, then waits for {@linkplain TestWorld propagation}. */
    public void arrange(Rules.EntityRule<Npc> rule) {
        world.arrange(this, (zone, npc) -> rule.run(zone, (Npc) npc));
    }

    /** Its inventory, read from the database. Also works once it has left the world. */
    public Holdings holdings() {
        return world.lookup.holdings(Owner.npc(spawnedIn, id()));
    }

    @Override
    public String toString() {
        return "NPC " + id();
    }
}
