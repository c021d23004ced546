package dev.plesio.game;

import com.google.protobuf.Message;
import dev.plesio.protocol.terrain.Vec3;
import java.time.Duration;

/** The entity that a rule runs for, which is the one that it may change. It is valid only until the rule returns. */
public interface Subject extends Entity, Stateful {
    @Override
    <S extends Message> S state(Class<S> kind);

    /** Sends a {@code LOCAL} message from this entity to every client that sees it. */
    void show(Message message);

    /** Chooses which clients receive this entity and its local messages. Rules still find a hidden entity. */
    void setVisibility(Visibility visibility);

    /** The current speed limit, in metres a second. */
    double maxSpeed();

    /**
     * Overrides the kind's speed limit. Zero immobilises the entity. For a player, the new limit applies once its
     * client can know about it, so moves in flight are not refused.
     */
    void setMaxSpeed(double metresPerSecond);

    /** Restores the kind's speed limit. */
    void resetMaxSpeed();

    /**
     * Moves the entity to another position in this world, where it stands still.
     *
     * <p>If the position is on a closed door that is too far away for this rule to see, this does not throw. The entity
     * is moved back on arrival and the failure is logged, but the rule's other effects remain.
     *
     * @throws IllegalArgumentException if the position is in a wall or a closed door, or outside the map
     */
    void teleport(Vec3 position);

    /**
     * Knocks the entity back over the ground, by this displacement or until the first wall. It cannot move by itself
     * meanwhile.
     *
     * @param duration up to two seconds
     */
    void push(Vec3 displacement, Duration duration);

    /**
     * Asks for one of a carrier's {@linkplain Kind#seat seats}. The carrier decides just after this rule, and then
     * {@link Kind#onMount} or {@link Kind#onMountRefused} runs. An action that this rule accepts waits for that, and is
     * refused if the seat is. Until then the entity keeps any seat that it has. The action cannot also wait for a
     * transaction: with {@link Verdict#ifCommitted}, the rule fails.
     *
     * <p>A passenger faces the carrier's way, and cannot move by itself. A teleport or a push takes it out of its seat.
     *
     * @throws IllegalArgumentException if the carrier is this entity, or its kind has no such seat
     */
    void ride(Entity carrier, String seat);

    /**
     * Leaves its seat, and stands at the carrier's position. It also withdraws a request for a seat.
     *
     * @return false if it had neither
     */
    boolean dismount();

    /**
     * Takes a rider out of one of this entity's seats.
     *
     * @return false if it has no such rider
     */
    boolean eject(long rider);
}
