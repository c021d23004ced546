package dev.plesio.testkit;

import com.google.protobuf.Message;
import dev.plesio.game.Ride;
import dev.plesio.protocol.message.Prototypes;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.testkit.sim.EntityLookup;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A player or an NPC. Each getter reads the server's current state, and fails the test if the entity no longer {@link
 * #exists}.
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

    /** Whether it is still in the world. False once an NPC has been removed, or a player has left. */
    public boolean exists() {
        return world.lookup.find(id).isPresent();
    }

    /** The map and instance that it is in. */
    public WorldKey world() {
        return entry().world();
    }

    public Vec3 position() {
        return entry().position();
    }

    /** The seat that it has, if it rides. Its {@link #position} is then that of the seat. */
    public Optional<Ride> riding() {
        return entry().riding();
    }

    /** Those in its own seats. */
    public List<Ride> riders() {
        return entry().riders();
    }

    /** Whether its kind has this state type. */
    public boolean is(Class<? extends Message> kind) {
        return entry().kind().equals(Prototypes.nameOf(kind));
    }

    /** Its whole state, including the fields that no client sees. Fails the test if it is of another kind. */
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
