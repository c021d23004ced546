package dev.plesio.server.core.player;

import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.reliable.MessageQueue;
import java.util.List;

/**
 * The messages that a client is not known to have read, which it is sent again if it resumes. The connection's
 * acknowledgement does not prove that much, since the socket may break after it. The client's next pong does.
 */
final class ResumeBuffer {
    /** Half of what may wait for a connection, so that a resume can queue all of it at once. */
    private static final int MAX_BYTES = 512 << 10;

    private final MessageQueue<ClientMessage> unread = new MessageQueue<>();
    private long lastLost;

    /** The messages up to {@code lastLost} cannot be sent again. */
    ResumeBuffer(long lastLost) {
        this.lastLost = lastLost;
    }

    /** If the buffer is full, its oldest messages are lost. */
    void add(ClientMessage message) {
        unread.add(message);
        while (unread.bytes() > MAX_BYTES) {
            lastLost = unread.first().number();
            unread.removeUpTo(lastLost);
        }
    }

    void acknowledge(long number) {
        unread.removeUpTo(number);
    }

    /** Whether it has every message after this number. */
    boolean isCompleteAfter(long number) {
        return number >= lastLost;
    }

    List<ClientMessage> unread() {
        return unread.toList();
    }
}
