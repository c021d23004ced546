package dev.plesio.server.core.messages;

import java.util.List;

/**
 * A message for all clients that have its sender in view. It travels with the sender's entry in a delta.
 *
 * @param reached the players that already have it from the sender, peer to peer
 */
public record LocalEvent(ClientMessage clientMessage, int priority, List<Long> reached) {
    private static final int ID_BYTES = 10;

    public int bytes() {
        return clientMessage.bytes() + ID_BYTES * reached.size();
    }
}
