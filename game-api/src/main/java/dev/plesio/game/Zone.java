package dev.plesio.game;

import com.google.protobuf.Message;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;

/** The world, from where a rule runs. Use it only during that rule. */
public interface Zone extends Context, Surroundings {
    /** The world that the rule runs in. */
    World world();

    /**
     * The one world on a map that all players share.
     *
     * @throws IllegalArgumentException if there is no such map
     */
    World world(String map);

    /** The places with this name or class whose centres lie in this zone. So each place belongs to one zone. */
    List<Place> places(String nameOrClass);

    /**
     * Makes an NPC of the kind that has this state. The rule may go on to change it.
     *
     * @throws IllegalArgumentException if the position is outside the world
     */
    Npc spawn(Message state, Vec3 position);

    /**
     * The surroundings as the player's screen had them when it acted, as far back as {@code verify.max-rewind}.
     * Positions are rewound, and state is not. What is hidden from the player is left out.
     */
    Surroundings asSeenBy(Player player);

    /** Whether the tile at a position can be walked on. */
    boolean isOpen(Vec3 position);

    /** Whether no wall or closed door lies on the straight line between two points. */
    boolean hasLineOfSight(Vec3 from, Vec3 to);

    /**
     * Blocks the tiles under a place in this world, until {@link #open} or until its zone sleeps. Whoever stands there
     * can still walk out. The place is at most 32 tiles across, and a zone holds at most 64 such.
     */
    void block(Place place);

    /** Opens the tiles under a place, also those that the map blocks. */
    void open(Place place);

    /** Whether this zone stays awake when no player is near. */
    void setPinned(boolean pinned);
}
