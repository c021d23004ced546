package dev.plesio.game;

import com.google.protobuf.Message;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Vec3;

/** A player or an NPC, as a rule finds it. To change it, {@linkplain Context#send send} it a message. */
public interface Entity {
    /** What clients and other rules know it by. A player's holds anywhere, and an NPC's in its own world. */
    long id();

    boolean isPlayer();

    Vec3 position();

    /** Over the ground, in metres a second. */
    Vec3 velocity();

    Orientation orientation();

    /** Whether it is of the kind that has this state. */
    boolean is(Class<? extends Message> kind);

    /**
     * The whole state, with the fields that no client sees.
     *
     * @throws IllegalArgumentException if the entity is of another kind
     */
    <S extends Message> S state(Class<S> kind);

    Visibility visibility();

    /** As seen from above, in metres. */
    default double distanceTo(Entity other) {
        return position().groundDistanceTo(other.position());
    }
}
