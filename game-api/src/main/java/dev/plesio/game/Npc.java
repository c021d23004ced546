package dev.plesio.game;

import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Vec3;

/**
 * An entity that rules control, such as a monster, a projectile or loot. It never leaves the world in which it was
 * spawned.
 */
public interface Npc extends Subject {
    /**
     * Finds a path around walls and closed doors, and walks it at maximum speed. If a door closes on the path, a new
     * path is found.
     *
     * <p>In a 3D level the path is on the navigation mesh, and ends at the nearest point of that to the goal. The
     * goal must be within about two metres of the mesh.
     *
     * <p>Calling this repeatedly for a moving goal costs little bandwidth. Clients are sent a motion only when their
     * extrapolation would be off by the kind's {@linkplain Kind#threshold threshold}.
     *
     * @return false, with nothing changed, if the NPC is pushed, rides or is driven, or a search of 10,000 tiles or polygons finds no path
     */
    boolean walkTo(Vec3 goal);

    /** Moves in a straight line at maximum speed, until the goal or the first wall. Does nothing while it is pushed, rides or is driven. */
    void flyTo(Vec3 goal);

    void stop();

    /** Whether the NPC is walking, flying, or being pushed, carried or driven along. */
    boolean isMoving();

    /** Sets the orientation. An NPC does not turn automatically when it moves. Does nothing while it rides or is driven. */
    void face(Orientation orientation);

    /**
     * The inventory of a {@linkplain Rules#lasting lasting} NPC, which is empty for any other. Another transaction may
     * be in flight, so use it for display and early checks only.
     */
    Holdings holdings();

    /**
     * Removes the NPC when the rule returns, and burns what it holds. Questions still in transit to it are answered
     * {@code GONE}. To remove it for a reward, use {@link Transaction#remove}.
     */
    void remove();
}
