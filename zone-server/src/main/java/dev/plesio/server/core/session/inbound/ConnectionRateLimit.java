package dev.plesio.server.core.session.inbound;

import dev.plesio.protocol.message.TokenBucket;
import dev.plesio.server.core.session.Limits;
import java.util.Optional;

/** Limits the messages and bytes that one client may send. */
public final class ConnectionRateLimit {
    private final TokenBucket messages;
    private final TokenBucket bytes;
    private long messagesBeforeEntry;
    private long bytesBeforeEntry;

    public ConnectionRateLimit(long nowMs) {
        messages = new TokenBucket(Limits.MESSAGES_PER_S, Limits.MESSAGE_BURST, nowMs);
        bytes = new TokenBucket(Limits.BYTES_PER_S, Limits.BYTE_BURST, nowMs);
    }

    /**
     * Counts what has arrived, and returns the limit that it exceeds, if any. Anybody can open a socket, so the limit
     * is much lower until the client has entered the world.
     */
    public Optional<String> charge(int messageCount, int byteCount, boolean hasEntered, long nowMs) {
        if (!hasEntered) {
            messagesBeforeEntry += messageCount;
            bytesBeforeEntry += byteCount;
            return messagesBeforeEntry > Limits.LOGIN_MESSAGES || bytesBeforeEntry > Limits.LOGIN_BYTES
                    ? Optional.of("over " + Limits.LOGIN_MESSAGES + " messages or " + Limits.LOGIN_BYTES
                            + " bytes before the Enter")
                    : Optional.empty();
        }
        if (!messages.take(messageCount, nowMs)) {
            return Optional.of("more than " + Limits.MESSAGES_PER_S + " messages a second");
        }
        return bytes.take(byteCount, nowMs)
                ? Optional.empty()
                : Optional.of("more than " + Limits.BYTES_PER_S + " bytes a second");
    }
}
