package dev.plesio.server.core.messages;

import dev.plesio.game.Parting;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.runtime.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The messages that a player actor accepts, from its connection, zones and other actors. Receiving any of them twice
 * does no harm.
 */
public sealed interface ToPlayer
        permits ToAnyActor,
                ToPlayer.FromConnection,
                ToPlayer.Report,
                ToPlayer.NotLocated,
                ToPlayer.Follow,
                ToPlayer.Presence,
                ToPlayer.InventoryView {
    /** Only the live session's messages count. */
    sealed interface FromConnection extends ToPlayer {
        Session session();
    }

    /** A zone's report to an entity's tracker. For an NPC it travels inside {@link ToZone.NpcReport}. */
    sealed interface Report extends ToPlayer {}

    /**
     * Attaches a connection to the player, and is repeated as its keep-alive.
     *
     * @param lastReadByClient the number of the last client message that the client is known to have read
     * @param spawn where the client asked to start, if it may choose
     * @param known the avatar's last state that the connection has, from which a crashed player actor restores it
     */
    record Attach(
            Session session,
            LoginGrant grant,
            ConnectionInfo connectionInfo,
            long lastReadByClient,
            @Nullable Vec3 spawn,
            @Nullable EntityState known)
            implements FromConnection {}

    /**
     * The client's commands, starting at the oldest that is unacknowledged.
     *
     * @param connectionAck a piggybacked {@link ConnectionAck}
     */
    record Commands(Session session, List<Command> commands, long connectionAck) implements FromConnection {}

    /**
     * Ends a session.
     *
     * @param last the session's latest {@link Attach}, with which a player actor that has crashed can still find and
     *     remove the avatar
     */
    record Logout(
            Session session, Parting parting, @Nullable Attach last) implements FromConnection {
        public Logout(Session session, Parting parting) {
            this(session, parting, null);
        }
    }

    /** The connection acknowledges {@link ToConnection.Messages} up to this number. */
    record ConnectionAck(Session session, long number) implements FromConnection {}

    /** The avatar is neither in the zone that a {@link ToZone.Locate} has asked, nor in any that it was handed to. */
    record NotLocated(ZoneKey asked) implements ToPlayer {}

    /** Begins or renews another player's subscription to this one's presence (its remote broadcast list). */
    record Follow(long follower) implements ToPlayer {}

    /** The presence of a player that this one subscribes to, ready to be sent to the client. */
    record Presence(long id, ClientMessage clientMessage) implements ToPlayer {}

    /**
     * Answers {@link ToZone.ViewInventory}, or tells of a change.
     *
     * @param open false if the NPC has left the world, or is too far away
     * @param inventory null if the player has it already
     */
    record InventoryView(long npc, boolean open, @Nullable Inventory inventory) implements ToPlayer {}

    /**
     * The zone owns the entity, and this is its state.
     *
     * @param incarnation identifies this run of the zone's actor, so that the tracker can detect a restart
     */
    record Here(EntityState entity, long incarnation) implements Report {}

    /**
     * The zone has handed the entity off, in this state, to the zone that the state names.
     *
     * @param formerEpoch its epoch before the hand-off, which tells the tracker which copy this is
     */
    record HandedOver(EntityState entity, long formerEpoch) implements Report {}

    /** The zone has never seen the entity with this epoch. */
    record Absent(long epoch, long incarnation) implements Report {}

    /** The entity was removed, and that zone will never admit it with this epoch again. */
    record Gone(ZoneKey zone, long epoch, @Nullable EntityState last) implements Report {}
}
