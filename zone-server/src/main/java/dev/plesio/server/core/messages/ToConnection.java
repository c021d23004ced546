package dev.plesio.server.core.messages;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.runtime.ZoneRange;
import java.util.List;

/** The messages that a connection accepts from its player actor, and from the zone that has its avatar. */
public sealed interface ToConnection {
    /**
     * The avatar's whole state, so any later status makes up for a lost one. It also acknowledges the commands that
     * have taken effect.
     *
     * @param zones the zones that the client is to subscribe to: its local broadcast list
     */
    record Status(EntityState entity, ZoneRange zones, AttachResult attachResult) implements ToConnection {}

    /**
     * The zone has accepted {@link ToZone.Moves} up to this number, and they have changed nothing but the avatar's
     * motion. The connection still keeps them until a {@link Status} acknowledges them.
     */
    record Moved(long epoch, long lastCommand, Motion motion, ZoneRange zones) implements ToConnection {}

    /** The zone cannot take {@link ToZone.Moves}, so they must go by way of the player actor. */
    record MovesDeclined() implements ToConnection {}

    /** Messages for the client, starting at the oldest that is unacknowledged. */
    record Messages(List<ClientMessage> clientMessages) implements ToConnection {}

    /**
     * Asks the connection to run the login rule, and is repeated until it has. A resume normally skips that rule. But
     * if its avatar has left the world, the rule must accept the client before the save is loaded.
     */
    record RunLoginRule() implements ToConnection {}

    /**
     * The session is over. This is also the answer to a logout.
     *
     * @param detail a text for the client, such as an operator's reason; empty for the usual one
     */
    record Dismissed(Farewell reason, String detail) implements ToConnection {
        public Dismissed(Farewell reason) {
            this(reason, "");
        }
    }
}
