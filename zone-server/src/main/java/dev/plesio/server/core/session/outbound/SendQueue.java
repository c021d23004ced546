package dev.plesio.server.core.session.outbound;

import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.reliable.SequenceNumbers;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.session.Limits;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** What is addressed to one client and has not been written yet. None of it is ever dropped. */
public final class SendQueue {
    private static final int FRAME_BYTES = 32 << 10;

    private final ChannelSubscriber channelSubscriber;
    private final LongConsumer onPending;
    private final ArrayDeque<ClientMessage> clientMessages = new ArrayDeque<>(0);

    /** Those of the letters that are the Player's, and not a channel's. */
    private final ArrayDeque<ClientMessage> resumable = new ArrayDeque<>(0);

    private long lastNotice;
    private List<String> channels = List.of();
    private long firstFromChannels;
    private int bytes;
    private long pendingSinceMs = StateMachine.NEVER;

    /** @param onPending is given {@link #pendingSinceMs} with each letter */
    public SendQueue(ChannelSubscriber channelSubscriber, LongConsumer onPending) {
        this.onPending = onPending;
        this.channelSubscriber = channelSubscriber;
    }

    /**
     * Joins these channels, and leaves all others. The client is told from here, among the channels' own letters, so
     * it hears a channel exactly while that is on its list.
     */
    public void subscribe(List<String> wanted, long nowMs) {
        if (!wanted.equals(channels)) {
            List<String> named = named(wanted);
            if (!named.equals(named(channels))) {
                Wire.Channels.Builder list = Wire.Channels.newBuilder().addAllNames(named);
                add(ClientMessage.of(
                        ClientMessage.Kind.OTHER,
                        nowMs,
                        Wire.Notice.newBuilder().setChannels(list)));
            }
            wanted.forEach(channel -> channelSubscriber.join(channel, this, nowMs));
            channels.stream()
                    .filter(channel -> !wanted.contains(channel))
                    .forEach(channel -> channelSubscriber.leave(channel, this, nowMs));
            channels = wanted;
        }
    }

    /** For a letter from the Player, which would send it again after a resume. */
    public void addResumable(ClientMessage clientMessage) {
        resumable.add(clientMessage);
        add(clientMessage);
    }

    /** The number of the last such letter that has been handed over. */
    long lastNotice() {
        return lastNotice;
    }

    /** The client's last connection may have brought those. */
    public void skipChannelsBefore(long nowMs) {
        firstFromChannels = SequenceNumbers.before(nowMs);
    }

    public void addFromChannel(ClientMessage clientMessage) {
        if (clientMessage.number() > firstFromChannels) {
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

    /** Since when the client has been waiting, or {@link StateMachine#NEVER}. For a verdict, that is since ever. */
    long pendingSinceMs() {
        return pendingSinceMs;
    }

    public boolean isOverfull() {
        return bytes > Limits.UNSENT_BYTES;
    }

    /** Hands over one frame's worth, oldest first. */
    @SuppressWarnings("ReferenceEquality") // The same letter is in both queues.
    void drain(Consumer<ClientMessage> out) {
        for (int rest = bytes - FRAME_BYTES; !clientMessages.isEmpty() && bytes > rest; ) {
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

    /** Without the one that reaches everyone. */
    private static List<String> named(List<String> channels) {
        return channels.stream().filter(name -> !name.isEmpty()).toList();
    }
}
