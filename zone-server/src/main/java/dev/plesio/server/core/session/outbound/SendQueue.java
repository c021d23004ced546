package dev.plesio.server.core.session.outbound;

import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.session.Limits;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * The messages for one client that have not been written to its socket yet, from its player actor and its channels.
 * None is ever dropped: if the queue {@linkplain #isOverfull overflows}, the connection ends.
 */
public final class SendQueue {
    private static final int PACKET_BYTES = 32 << 10;

    private final ChannelSubscriber channelSubscriber;
    private final long skipChannelsUpTo;
    private final LongConsumer onPending;
    private final ArrayDeque<ClientMessage> clientMessages = new ArrayDeque<>(0);

    /** The queued messages that came from the player actor. Channel messages are not resent after a resume. */
    private final ArrayDeque<ClientMessage> resumable = new ArrayDeque<>(0);

    private long lastNotice;
    private List<String> channels = List.of();

    private int bytes;
    private long pendingSinceMs = StateMachine.NEVER;

    /**
     * @param skipChannelsUpTo channel messages up to this sequence number are ignored
     * @param onPending is called with {@link #pendingSinceMs} for each new message
     */
    public SendQueue(ChannelSubscriber channelSubscriber, long skipChannelsUpTo, LongConsumer onPending) {
        this.channelSubscriber = channelSubscriber;
        this.skipChannelsUpTo = skipChannelsUpTo;
        this.onPending = onPending;
    }

    /**
     * Joins these channels, and leaves all others. The notice that tells the client its new list is queued in order
     * with the messages, so the client gets a channel's messages exactly while that channel is on its list.
     */
    public void setChannels(List<String> wanted, long nowMs) {
        List<String> before = channels;
        channels = wanted;
        if (!wanted.equals(before)) {
            Wire.Channels.Builder list = Wire.Channels.newBuilder().addAllNames(wanted);
            add(ClientMessage.of(
                    ClientMessage.Kind.OTHER, nowMs, Wire.Notice.newBuilder().setChannels(list)));
            wanted.forEach(channel -> channelSubscriber.join(channel, this, nowMs));
            before.stream()
                    .filter(channel -> !wanted.contains(channel))
                    .forEach(channel -> channelSubscriber.leave(channel, this, nowMs));
        }
    }

    /** Leaves every channel, also the one that reaches all clients. */
    public void leaveChannels(long nowMs) {
        channels.forEach(channel -> channelSubscriber.leave(channel, this, nowMs));
        channelSubscriber.leave(ChannelSubscriber.BROADCAST, this, nowMs);
    }

    /** Adds a message from the player actor, which would send it again after a resume. */
    public void addResumable(ClientMessage clientMessage) {
        resumable.add(clientMessage);
        add(clientMessage);
    }

    /** The sequence number of the last resumable message that has been written. */
    long lastNotice() {
        return lastNotice;
    }

    public void addFromChannel(ClientMessage clientMessage) {
        if (clientMessage.number() > skipChannelsUpTo) {
            add(clientMessage);
        }
    }

    private void add(ClientMessage clientMessage) {
        clientMessages.add(clientMessage);
        bytes += clientMessage.bytes();
        pendingSinceMs = Math.min(
                pendingSinceMs, clientMessage.kind() == ClientMessage.Kind.VERDICT ? 0 : clientMessage.sentMs());
        onPending.accept(pendingSinceMs);
    }

    /**
     * When the oldest queued message was sent, or {@link StateMachine#NEVER} if there is none. It is zero if a verdict
     * is queued, which makes the packet due at once.
     */
    long pendingSinceMs() {
        return pendingSinceMs;
    }

    public boolean isOverfull() {
        return bytes > Limits.UNSENT_BYTES;
    }

    /** Removes about one packet's worth of messages, oldest first, and passes them to {@code out}. */
    @SuppressWarnings("ReferenceEquality") // The same object is in both queues.
    void drain(Consumer<ClientMessage> out) {
        for (int bytesToLeave = bytes - PACKET_BYTES; !clientMessages.isEmpty() && bytes > bytesToLeave; ) {
            bytes -= clientMessages.getFirst().bytes();
            if (clientMessages.getFirst() == resumable.peekFirst()) {
                lastNotice = resumable.removeFirst().number();
            }
            out.accept(clientMessages.removeFirst());
        }
        if (clientMessages.isEmpty()) {
            pendingSinceMs = StateMachine.NEVER;
        }
    }
}
