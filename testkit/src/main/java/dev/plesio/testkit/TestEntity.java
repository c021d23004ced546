package dev.plesio.testkit;

import com.google.protobuf.Message;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.testkit.sim.EntityLookup;
import org.jspecify.annotations.Nullable;

/**
 * A player or an NPC, as the server has it at the moment of each call. Reading one that no longer {@link #exists} fails
 * the test.
 */
public abstract sealed class TestEntity permits TestNpc, TestPlayer {
    final TestWorld world;
    private final long id;

    TestEntity(TestWorld world, long id) {
        this.world = world;
        this.id = id;
    }

    public long id() {
        return id;
    }

    /** False once it has been removed, or has left. */
    public boolean exists() {
        return world.lookup.find(id).isPresent();
    }

    /** The map and the instance that it is in. */
    public WorldKey world() {
        return entry().world();
    }

    public Vec3 position() {
        return entry().position();
    }

    /** Whether it is of the kind that has this state. */
    public boolean is(Class<? extends Message> kind) {
        return entry().kind().equals(Prototypes.nameOf(kind));
    }

    /** The whole state, with the fields that no client sees. */
    public <S extends Message> S state(Class<S> kind) {
        if (!is(kind)) {
            throw new AssertionError(this + " is not a " + Prototypes.nameOf(kind) + ", but has "
                    + (entry().kind().isEmpty() ? "no state" : "the kind " + entry().kind()));
        }
        return Prototypes.parse(kind, entry().state()).orElseThrow();
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof TestEntity entity && id == entity.id;
    }

    @Override
    public final int hashCode() {
        return Long.hashCode(id);
    }

    final EntityLookup.Entry entry() {
        return world.lookup.find(id).orElseThrow(() -> new AssertionError(this + " is no longer in the world"));
    }
}
