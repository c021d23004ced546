package dev.plesio.server.core.messages;

import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.player.AttachResult;
import dev.plesio.server.core.runtime.ZoneRange;
import java.util.List;

/** What a connection is told by its player. */
public sealed interface ToConnection {
    /** The whole state of the session's avatar, so any later one makes up for a lost one. */
    record Status(EntityState entity, ZoneRange zones, AttachResult attachResult) implements ToConnection {}

    /** What is addressed to the client, from the oldest that has not been acknowledged. */
    record Messages(List<ClientMessage> clientMessages) implements ToConnection {}

    /** A resume has found no avatar, and gets one from the save only once the login rule has run. Repeated until then. */
    record RunLoginRule() implements ToConnection {}

    /** The session is over. Also the answer to a logout. An operator's order has a detail for the client. */
    record Dismissed(Farewell reason, String detail) implements ToConnection {
        public Dismissed(Farewell reason) {
            this(reason, "");
        }
    }
}
