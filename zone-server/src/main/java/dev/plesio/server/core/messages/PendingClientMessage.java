package dev.plesio.server.core.messages;

import dev.plesio.server.core.reliable.Sequenced;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A letter that a zone has for a Player to send.
 *
 * @param players its recipients, which may include that player itself
 * @param channel or else its channel; empty is everyone
 */
public record PendingClientMessage(
        ClientMessage clientMessage,
        List<Long> players,
        @Nullable String channel) implements Sequenced {
    private static final int ID_BYTES = 10;

    @Override
    public long number() {
        return clientMessage.number();
    }

    @Override
    public int bytes() {
        return clientMessage.bytes() + ID_BYTES * players.size() + (channel == null ? 0 : 3 * channel.length());
    }
}
