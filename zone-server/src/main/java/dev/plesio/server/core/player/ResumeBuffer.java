package dev.plesio.server.core.player;

import dev.plesio.server.core.messages.ClientMessage;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;

/** The letters that a client is not known to have read, which it gets again if it resumes. */
public final class ResumeBuffer {
    /** Half of what may wait for a connection, so that all of it can be sent at once. */
    private static final int MAX_BYTES = 512 << 10;

    public record Snapshot(List<ClientMessage> clientMessages, long lastForgotten) {}

    private final ArrayDeque<ClientMessage> clientMessages = new ArrayDeque<>(0);
    private int bytes;
    private long lastForgotten;

    void add(ClientMessage clientMessage) {
        clientMessages.add(clientMessage);
        bytes += clientMessage.bytes();
        while (bytes > MAX_BYTES) {
            forgetUpTo(clientMessages.getFirst().number());
        }
    }

    void confirm(long number) {
        while (!clientMessages.isEmpty() && clientMessages.getFirst().number() <= number) {
            bytes -= clientMessages.removeFirst().bytes();
        }
    }

    void forgetUpTo(long number) {
        confirm(number);
        lastForgotten = number;
    }

    boolean isWholeAfter(long number) {
        return number >= lastForgotten;
    }

    Collection<ClientMessage> clientMessages() {
        return clientMessages;
    }

    Snapshot pack() {
        return new Snapshot(List.copyOf(clientMessages), lastForgotten);
    }

    static ResumeBuffer of(Snapshot snapshot) {
        ResumeBuffer resumeBuffer = new ResumeBuffer();
        resumeBuffer.lastForgotten = snapshot.lastForgotten;
        snapshot.clientMessages.forEach(resumeBuffer::add);
        return resumeBuffer;
    }
}
