package dev.plesio.game;

import com.google.protobuf.Message;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;

/** A rule's access to the world around it. It is valid only until the rule returns. */
public interface Zone extends Context, Surroundings {
    /** The world that the rule runs in. */
    World world();

    /**
     * The shared world on a map.
     *
     * @throws IllegalArgumentException if there is no such map
     */
    World world(String map);

    /**
     * The places with this name or class whose centres are in this zone. Each place belongs to exactly one zone, so use
     * this to set places up once.
     */
    List<Place> places(String nameOrClass);

    /**
     * Creates an NPC of the kind that has this state. The current rule may go on to change it.
     *
     * @throws IllegalArgumentException if the position is outside the world
     */
    Npc spawn(Message state, Vec3 position);

    /**
     * Lag-compensated queries, for an action's rule. They return entities at the positions that the player's screen
     * showed when it acted, and omit those that are hidden from the player.
     *
     * <p>If the client reported where it drew a target, the server accepts that as far as the target's recent motions
     * explain it: exactly for a target that kept its course, and within the bounding box of its recent paths for one
     * that turned. For other entities the server reconstructs the position, which is approximate just after a turn.
     *
     * <p>The rewind is limited to {@code verify.max-rewind} before the action arrived, which covers a connection with
     * that one-way delay. An older action is judged at the limit. State, doors, teleports and which entities exist are
     * not rewound.
     */
    Surroundings asSeenBy(Player player);

    /** Whether the tile at a position is walkable. */
    boolean isOpen(Vec3 position);

    /** Whether the straight line between two points is free of walls and closed doors. */
    boolean hasLineOfSight(Vec3 from, Vec3 to);

    /**
     * Closes a door: blocks the tiles under a place's bounding box, from just after the rule returns. Anyone standing
     * there can still walk out. The tiles stay blocked until {@link #open}, or until their zone sleeps unless the door
     * is {@linkplain Rules#lastingDoors persistent}.
     *
     * <p>A door is at most 32 tiles across, and a zone can have 64.
     */
    void block(Place place);

    /** Opens a door: makes the tiles under a place walkable, even those that the map blocks. */
    void open(Place place);

    /** Sets whether this zone stays awake when no player is near. */
    void setPinned(boolean pinned);
}
