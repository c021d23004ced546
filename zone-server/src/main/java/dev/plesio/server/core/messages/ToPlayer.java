package dev.plesio.server.core.messages;

import dev.plesio.game.Parting;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.player.LoginGrant;
import dev.plesio.server.core.player.PlayerMessaging;
import dev.plesio.server.core.player.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a player is told, by its connection, zones, channels and other players. What a zone says of an avatar also goes
 * to the keepers of NPCs, inside {@link ToZone.NpcReport}. Receiving any of these twice does no harm.
 */
public sealed interface ToPlayer
        permits ToAnyActor,
                ToPlayer.Attach,
                ToPlayer.Commands,
                ToPlayer.Logout,
                ToPlayer.Delivered,
                ToPlayer.ClientMessages,
                ToPlayer.Follow,
                ToPlayer.Presence,
                ToPlayer.Here,
                ToPlayer.HandedOver,
                ToPlayer.Absent,
                ToPlayer.Gone {
    /**
     * Logs in, and is repeated to show that the connection lives.
     *
     * @param confirmed the number of the last letter that the client has surely read
     * @param spawn where the client asked to start, if it may
     * @param known the avatar as this session last heard of it, for a player that has lost its memory
     */
    record Attach(
            Session session,
            LoginGrant grant,
            ConnectionInfo connectionInfo,
            long confirmed,
            @Nullable Vec3 spawn,
            @Nullable EntityState known)
            implements ToPlayer {}

    /** From the oldest that is unsettled. They also say what {@link Delivered} would. */
    record Commands(Session session, List<Command> commands, long delivered) implements ToPlayer {}

    /**
     * Ends a session.
     *
     * @param last what a player that has lost its memory needs to take the session's avatar out of the world
     */
    record Logout(
            Session session, Parting parting, @Nullable Attach last) implements ToPlayer {
        public Logout(Session session, Parting parting) {
            this(session, parting, null);
        }
    }

    /** The connection has the client's letters up to this number. */
    record Delivered(Session session, long number) implements ToPlayer {}

    /** What the {@link PlayerMessaging} is told. */
    sealed interface ClientMessages extends ToPlayer {}

    /** From another player, starting with the oldest that this one has not acknowledged. */
    record Messages(long from, List<ClientMessage> clientMessages) implements ClientMessages {}

    record Received(long by, long number) implements ClientMessages {}

    record Published(String channel, long number) implements ClientMessages {}

    /** Another player has this one on its remote list. Repeated for as long as that holds. */
    record Follow(long follower) implements ToPlayer {}

    /** How a player on the remote list is doing, as a letter for the client. */
    record Presence(long id, ClientMessage clientMessage) implements ToPlayer {}

    /** The avatar lives in its zone, and this is its state. */
    record Here(EntityState entity, long incarnation) implements ToPlayer {}

    /**
     * The avatar was sent on, in this state, to the zone that it names.
     *
     * @param formerEpoch the one that it had, which tells the keeper which copy this is
     */
    record HandedOver(EntityState entity, long formerEpoch) implements ToPlayer {}

    /** The zone has never seen the avatar with this epoch. */
    record Absent(long epoch, long incarnation) implements ToPlayer {}

    /** The avatar was removed, and that zone will never take it with this epoch again. */
    record Gone(ZoneKey zone, long epoch, @Nullable EntityState last) implements ToPlayer {}
}
