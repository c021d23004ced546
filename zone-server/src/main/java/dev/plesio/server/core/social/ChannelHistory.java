package dev.plesio.server.core.social;

import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.reliable.SequenceNumbers;
import java.util.ArrayDeque;
import java.util.List;

/** A channel's latest messages in their one order, from which a subscriber that has missed some catches up. */
final class ChannelHistory {
    private static final long MAX_AGE_MS = 30_000;
    private static final int MAX_BYTES = 4 << 20;

    static final class State {
        private final ArrayDeque<ClientMessage> messages = new ArrayDeque<>();
        private int bytes;
        private long newest;
        private long newestDropped;
    }

    private final State state;

    ChannelHistory(State state) {
        this.state = state;
    }

    /** Returns the message with its sequence number in this channel. */
    ClientMessage append(ClientMessage message, long nowMs) {
        ClientMessage sequenced = message.after(state.newest, nowMs);
        state.newest = sequenced.number();
        state.messages.add(sequenced);
        state.bytes += sequenced.bytes();
        return sequenced;
    }

    /** The sequence number of the newest message, even if that has been dropped. */
    long newest() {
        return state.newest;
    }

    List<ClientMessage> after(long sequence) {
        return state.messages.stream()
                .filter(message -> message.number() > sequence)
                .toList();
    }

    boolean hasDroppedAnyAfter(long sequence) {
        return sequence < state.newestDropped;
    }

    /** Drops the oldest messages, until the rest are within the limits of age and size. */
    void trim(long nowMs) {
        // A sequence number also tells when it was given.
        long oldestKept = SequenceNumbers.before(nowMs - MAX_AGE_MS);
        while (!isEmpty()
                && (state.bytes > MAX_BYTES || state.messages.getFirst().number() < oldestKept)) {
            state.bytes -= state.messages.getFirst().bytes();
            state.newestDropped = state.messages.removeFirst().number();
        }
    }

    void dropAll() {
        state.messages.clear();
        state.bytes = 0;
        state.newestDropped = state.newest;
    }

    boolean isEmpty() {
        return state.messages.isEmpty();
    }
}
