package dev.plesio.game;

import com.google.protobuf.Message;
import dev.plesio.protocol.message.Holdings;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;

/**
 * State and rules without a position, such as a party or a guild. A group runs on one node, and handles its messages
 * one at a time. This object is valid only until its rule returns.
 *
 * <p>The first message creates the group, with an empty state. It ends when it has no state, members or timers. It is
 * saved only if its kind is {@linkplain Rules#lasting persistent}.
 *
 * <p>A node limits the groups of each kind, with a quota for each zone or group kind that creates them, so a runaway
 * rule cannot crowd out the groups of players. Beyond the limit, messages create no group, and an asker gets
 * {@code FAILED}.
 */
public non-sealed interface Group extends Context, Stateful, Holder {
    /** The name of the group that owns a {@linkplain Rules#worldState world-wide state}. */
    String WORLD = "world";

    /** Identifies a group, whether or not it exists yet. */
    record Key(Class<? extends Message> kind, String name) implements Holder {
        public static final int MAX_NAME_CHARACTERS = 64;

        public Key {
            Texts.checked("a group's name", name, MAX_NAME_CHARACTERS);
        }
    }

    static Key named(Class<? extends Message> kind, String name) {
        return new Key(kind, name);
    }

    /** The group that owns a {@linkplain Rules#worldState world-wide state}. Send it a message to change that state. */
    static Key ofWorld(Class<? extends Message> kind) {
        return new Key(kind, WORLD);
    }

    String name();

    Key key();

    /**
     * The group's inventory, which is replicated to its members. It may be out of date if another rule's transaction
     * has just committed.
     */
    Holdings holdings();

    /**
     * The members' player ids. Their clients receive this list, and the state's fields that are {@code seen_by}
     * {@code OWNER} or {@code ALL}.
     */
    List<Long> members();

    /** Adds a member, who remains one while offline. A group has at most 1,024 members. */
    void add(long player);

    void remove(long player);

    /**
     * Sends a message to the zone at a position of a map's shared world, for its {@link Rules#onZoneMessage} rule. A
     * zone that sleeps is started first. This is how a schedule spawns a boss.
     *
     * @throws IllegalArgumentException if there is no such map or rule, or the position is outside the map
     */
    void sendToZone(String map, Vec3 position, Message message);
}
