package dev.plesio.server.core.messages;

import dev.plesio.server.core.reliable.Sequenced;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A client message that an avatar's rule has sent. It stays in the avatar until the player actor acknowledges it.
 *
 * @param players its recipients, which may include the sender
 * @param channel the channel to publish it in, if any. Everyone is in the channel with the empty name.
 * @param rule for the log, or empty if the message is only for the sender's own client
 */
public record PendingClientMessage(
        ClientMessage clientMessage,
        List<Long> players,
        @Nullable String channel,
        String rule) implements Sequenced {
    private static final int ID_BYTES = 10;

    @Override
    public long number() {
        return clientMessage.number();
    }

    @Override
    public int bytes() {
        return clientMessage.bytes()
                + ID_BYTES * players.size()
                + (channel == null ? 0 : 3 * channel.length())
                + 3 * rule.length();
    }
}
