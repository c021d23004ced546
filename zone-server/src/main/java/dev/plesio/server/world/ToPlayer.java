package dev.plesio.server.world;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a player is told, by its connection and by zones. Receiving any of these twice does no harm. */
public sealed interface ToPlayer {
    /**
     * Logs in, and is repeated to show that the connection lives.
     *
     * @param spawn where the client asked to start, if it may
     * @param known the avatar as this session last heard of it, for a player that has lost its memory
     */
    record Attach(
            Session session, @Nullable Vec3 spawn, @Nullable Avatar known) implements ToPlayer {}

    record Commands(Session session, List<Command> commands) implements ToPlayer {}

    record Logout(Session session) implements ToPlayer {}

    /** The avatar lives in its zone, and this is its state. */
    record Here(Avatar avatar, long incarnation) implements ToPlayer {}

    /** The avatar was sent on, in this state, to the zone that it names. */
    record HandedOver(Avatar avatar) implements ToPlayer {}

    /** The zone has never seen the avatar with this epoch. */
    record Absent(long epoch, long incarnation) implements ToPlayer {}

    /** The avatar was removed, and that zone will never take it with this epoch again. */
    record Gone(ZoneKey zone, long epoch, @Nullable Avatar last) implements ToPlayer {}
}
