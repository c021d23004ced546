package dev.plesio.server.core.social;

import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.reliable.SequenceNumbers;
import java.util.ArrayDeque;
import java.util.List;

/** A channel's latest messages in their one order, from which a subscriber that has missed some catches up. */
final class ChannelHistory {
    private static final long MAX_AGE_MS = 30_000;
    private static final int MAX_BYTES = 4 << 20;

    private final ArrayDeque<ClientMessage> messages = new ArrayDeque<>();
    private int bytes;
    private long newest;
    private long newestDropped;

    /** Returns the message with its sequence number in this channel. */
    ClientMessage append(ClientMessage message, long nowMs) {
        ClientMessage sequenced = message.after(newest, nowMs);
        newest = sequenced.number();
        messages.add(sequenced);
        bytes += sequenced.bytes();
        return sequenced;
    }

    /** The sequence number of the newest message, even if that has been dropped. */
    long newest() {
        return newest;
    }

    List<ClientMessage> after(long sequence) {
        return messages.stream().filter(message -> message.number() > sequence).toList();
    }

    boolean hasDroppedAnyAfter(long sequence) {
        return sequence < newestDropped;
    }

    /** Drops the oldest messages, until the rest are within the limits of age and size. */
    void trim(long nowMs) {
        // A sequence number also tells when it was given.
        long oldestKept = SequenceNumbers.before(nowMs - MAX_AGE_MS);
        while (!isEmpty() && (bytes > MAX_BYTES || messages.getFirst().number() < oldestKept)) {
            bytes -= messages.getFirst().bytes();
            newestDropped = messages.removeFirst().number();
        }
    }

    void dropAll() {
        messages.clear();
        bytes = 0;
        newestDropped = newest;
    }

    boolean isEmpty() {
        return messages.isEmpty();
    }
}
