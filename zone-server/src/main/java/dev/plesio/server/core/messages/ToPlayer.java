package dev.plesio.server.core.messages;

import dev.plesio.game.Parting;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.runtime.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The messages that a player actor accepts, from its connection, zones, channels and other players. Receiving any of
 * them twice does no harm.
 *
 * <p>{@link Here}, {@link HandedOver}, {@link Absent} and {@link Gone} are a zone's reports to an entity's tracker. For
 * an NPC they travel inside {@link ToZone.NpcReport}.
 */
public sealed interface ToPlayer
        permits ToAnyActor,
                ToPlayer.Attach,
                ToPlayer.Commands,
                ToPlayer.Logout,
                ToPlayer.ConnectionAck,
                ToPlayer.ClientMessages,
                ToPlayer.Follow,
                ToPlayer.Presence,
                ToPlayer.Here,
                ToPlayer.HandedOver,
                ToPlayer.Absent,
                ToPlayer.Gone {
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
            implements ToPlayer {}

    /**
     * The client's commands, starting at the oldest that is unacknowledged.
     *
     * @param connectionAck a piggybacked {@link ConnectionAck}
     */
    record Commands(Session session, List<Command> commands, long connectionAck) implements ToPlayer {}

    /**
     * Ends a session.
     *
     * @param last the session's latest {@link Attach}, with which a player actor that has crashed can still find and
     *     remove the avatar
     */
    record Logout(
            Session session, Parting parting, @Nullable Attach last) implements ToPlayer {
        public Logout(Session session, Parting parting) {
            this(session, parting, null);
        }
    }

    /** The connection acknowledges {@link ToConnection.Messages} up to this number. */
    record ConnectionAck(Session session, long number) implements ToPlayer {}

    /** The messages that {@code PlayerMessaging} handles. */
    sealed interface ClientMessages extends ToPlayer {}

    /** Another player's messages for this one's client, starting at the oldest that is unacknowledged. */
    record Messages(long from, List<ClientMessage> clientMessages) implements ClientMessages {}

    /** Another player acknowledges {@link Messages} up to this number. */
    record PlayerAck(long by, long number) implements ClientMessages {}

    /** A channel acknowledges {@link ToChannel.Publish} up to this number. */
    record ChannelAck(String channel, long number) implements ClientMessages {}

    /** Begins or renews another player's subscription to this one's presence (its remote broadcast list). */
    record Follow(long follower) implements ToPlayer {}

    /** The presence of a player that this one subscribes to, ready to be sent to the client. */
    record Presence(long id, ClientMessage clientMessage) implements ToPlayer {}

    /**
     * The zone owns the entity, and this is its state.
     *
     * @param incarnation identifies this run of the zone's actor, so that the tracker can detect a restart
     */
    record Here(EntityState entity, long incarnation) implements ToPlayer {}

    /**
     * The zone has handed the entity off, in this state, to the zone that the state names.
     *
     * @param formerEpoch its epoch before the hand-off, which tells the tracker which copy this is
     */
    record HandedOver(EntityState entity, long formerEpoch) implements ToPlayer {}

    /** The zone has never seen the entity with this epoch. */
    record Absent(long epoch, long incarnation) implements ToPlayer {}

    /** The entity was removed, and that zone will never admit it with this epoch again. */
    record Gone(ZoneKey zone, long epoch, @Nullable EntityState last) implements ToPlayer {}
}
