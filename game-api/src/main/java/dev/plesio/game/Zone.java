package dev.plesio.game;

import com.google.protobuf.Message;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;
import java.util.Optional;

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
     * Creates an NPC of the kind that has this state. The current rule may go on to change it, and the zone's
     * next rule finds it.
     *
     * <p>If it is {@linkplain Kind#solid solid} and {@linkplain #hasRoomFor has no room} when the rule returns, the
     * rule fails. If another takes its spot at the same moment from across a border, or it is in the way of a saved one
     * that was not loaded yet, it does not appear, and that is logged. So charge for one with {@link Transaction#spawn}.
     *
     * @throws IllegalArgumentException if the position is outside the world
     */
    Npc spawn(Message state, Vec3 position);

    /**
     * Whether a {@linkplain Kind#solid solid} entity could stand here: the position is in the world, and its box would
     * overlap no other, including those that this rule has spawned. The map's walls and other entities do not count.
     *
     * @throws IllegalArgumentException if the kind is not solid
     */
    boolean hasRoomFor(Class<? extends Message> kind, Vec3 position, Orientation facing);

    /** The same, for one that is not turned. */
    default boolean hasRoomFor(Class<? extends Message> kind, Vec3 position) {
        return hasRoomFor(kind, position, Orientation.ZERO);
    }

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

    /** Whether a position is walkable: it is in no wall, closed door or solid entity. In a 3D level it must also have a floor somewhere under it. */
    boolean isOpen(Vec3 position);

    /** Whether the straight line between two points is free of walls, closed doors and solid entities. A box that either point is in does not count, so a solid entity can be seen. In a 3D level the points are where two bodies stand, and the line joins their centres. */
    boolean hasLineOfSight(Vec3 from, Vec3 to);

    /**
     * The first point of a line that is on a wall, a floor, a closed door or a solid entity. Unlike {@link
     * #hasLineOfSight}, it takes the points as they are, so start it at eye height and not at the feet.
     */
    Optional<Vec3> castRay(Vec3 from, Vec3 to);

    /**
     * The highest floor under a point, or within a step above it. The top of a solid entity is a floor in a 3D level.
     * On tiles, open ground is a floor at height zero.
     */
    Optional<Vec3> floorUnder(Vec3 point);

    /**
     * Closes a door: blocks the tiles under a place's bounding box, from just after the rule returns. Anyone standing
     * there can still walk out. The tiles stay blocked until {@link #open}, or until their zone sleeps unless the door
     * is {@linkplain Rules#lastingDoors persistent}.
     *
     * <p>A door is at most 32 tiles across. For what players build, use a {@linkplain Kind#solid solid} kind instead.
     *
     * @throws IllegalStateException if its zone has 256 places that are blocked or open unlike the map
     */
    void block(Place place);

    /** Opens a door: makes the tiles under a place walkable, even those that the map blocks. */
    void open(Place place);

    /**
     * Sets whether this zone stays awake when no player is near. That is saved, so a pinned zone starts with the
     * cluster. It does nothing in an instance.
     */
    void setPinned(boolean pinned);
}
