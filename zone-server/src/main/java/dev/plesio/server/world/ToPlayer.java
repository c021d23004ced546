package dev.plesio.server.world;

import dev.plesio.game.Parting;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.game.Line;
import dev.plesio.server.mail.Letter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a player is told, by its connection, zones, channels and other players. What a zone says of an avatar also goes
 * to the keepers of NPCs, inside {@link ToZone.News}. Receiving any of these twice does no harm.
 */
public sealed interface ToPlayer
        permits Carriage,
                ToPlayer.Attach,
                ToPlayer.Commands,
                ToPlayer.Logout,
                ToPlayer.Delivered,
                ToPlayer.Mail,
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
            Pass pass,
            Line line,
            long confirmed,
            @Nullable Vec3 spawn,
            @Nullable Avatar known) implements ToPlayer {}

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

    /** What the {@link Mailroom} is told. */
    sealed interface Mail extends ToPlayer {}

    /** From another player, starting with the oldest that this one has not acknowledged. */
    record Letters(long from, List<Letter> letters) implements Mail {}

    record Received(long by, long number) implements Mail {}

    record Published(String channel, long number) implements Mail {}

    /** Another player has this one on its remote list. Repeated for as long as that holds. */
    record Follow(long follower) implements ToPlayer {}

    /** How a player on the remote list is doing, as a letter for the client. */
    record Presence(long id, Letter letter) implements ToPlayer {}

    /** The avatar lives in its zone, and this is its state. */
    record Here(Avatar avatar, long incarnation) implements ToPlayer {}

    /**
     * The avatar was sent on, in this state, to the zone that it names.
     *
     * @param formerEpoch the one that it had, which tells the keeper which copy this is
     */
    record HandedOver(Avatar avatar, long formerEpoch) implements ToPlayer {}

    /** The zone has never seen the avatar with this epoch. */
    record Absent(long epoch, long incarnation) implements ToPlayer {}

    /** The avatar was removed, and that zone will never take it with this epoch again. */
    record Gone(ZoneKey zone, long epoch, @Nullable Avatar last) implements ToPlayer {}
}
