package dev.plesio.game;

import com.google.protobuf.Message;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;
import java.util.Optional;

/**
 * A read-only view of a player or an NPC. To change the entity, {@linkplain Context#send send} it a message. To
 * remember it after the rule returns, keep its id.
 *
 * <p>A player, or an NPC of a {@linkplain Rules#lasting lasting} kind, can give and take in a {@link Transaction}.
 */
public non-sealed interface Entity extends Holder {
    /**
     * The id by which clients and rules refer to it. A player's id is valid everywhere, and never changes. An NPC's id
     * is valid only in its own world.
     */
    long id();

    boolean isPlayer();

    Vec3 position();

    /** The velocity over the ground, in metres a second. */
    Vec3 velocity();

    Orientation orientation();

    /** Whether the entity is of the kind that has this state type. */
    boolean is(Class<? extends Message> kind);

    /**
     * The full state, including the fields that are not replicated to clients.
     *
     * @throws IllegalArgumentException if the entity is of another kind
     */
    <S extends Message> S state(Class<S> kind);

    Visibility visibility();

    /** The seat that it has, if it rides. Its {@link #position} is then that of the seat. */
    Optional<Ride> riding();

    /** Those in its own seats. */
    List<Ride> riders();

    /** The distance in metres. Height counts in a 3D level, and not on tiles. */
    default double distanceTo(Entity other) {
        return position().groundDistanceTo(other.position());
    }
}
