package dev.plesio.server.core.messages;

import java.util.List;

/**
 * A local message, for whoever has its sender in view.
 *
 * @param reached those who have had it straight from the sender
 */
public record LocalEvent(ClientMessage clientMessage, int priority, List<Long> reached) {
    private static final int ID_BYTES = 10;

    public int bytes() {
        return clientMessage.bytes() + ID_BYTES * reached.size();
    }
}
