package dev.plesio.game;

import com.google.protobuf.Message;
import dev.plesio.protocol.terrain.Vec3;
import java.time.Duration;

/** The entity that a rule runs for, and may change. Use it only during that rule. */
public interface Subject extends Entity, Stateful {
    @Override
    <S extends Message> S state(Class<S> kind);

    /** Sends a local message, as this entity's, to whoever has it in view. */
    void show(Message message);

    /** Chooses whose clients are told of this entity, and of what it shows. Rules find it all the same. */
    void setVisibility(Visibility visibility);

    /** In metres a second. */
    double maxSpeed();

    /** Replaces the kind's speed. Zero roots it. A player is held to this once its client can know of it. */
    void setMaxSpeed(double metresPerSecond);

    /** Goes back to the kind's speed. */
    void resetMaxSpeed();

    /**
     * Puts it somewhere else in this world, standing.
     *
     * @throws IllegalArgumentException if the map has a wall or a closed door there, or ends before
     */
    void teleport(Vec3 position);

    /**
     * Knocks it back: moves it this far over the ground, or as far as the first wall. It cannot move by itself
     * meanwhile.
     *
     * @param duration up to two seconds
     */
    void push(Vec3 displacement, Duration duration);
}
