package dev.plesio.server.core.reliable;

import java.util.List;

/**
 * A stream's latest messages, from which a receiver that has been away catches up. It never holds the sender back: when
 * it is full, its oldest messages are lost.
 */
public final class ReplayBuffer<T extends Sequenced> {
    private final MessageQueue<T> messages = new MessageQueue<>();
    private final int maxBytes;
    private long lastLost;

    /** The messages up to {@code lastLost} cannot be sent again. */
    public ReplayBuffer(int maxBytes, long lastLost) {
        this.maxBytes = maxBytes;
        this.lastLost = lastLost;
    }

    public void add(T message) {
        messages.add(message);
        while (messages.bytes() > maxBytes) {
            loseOldest();
        }
    }

    /** Forgets the messages up to this number, which nobody will ask for. They do not count as lost. */
    public void acknowledge(long number) {
        messages.removeUpTo(number);
    }

    /** Loses the messages with a lower number. */
    public void dropBefore(long number) {
        while (!isEmpty() && messages.first().number() < number) {
            loseOldest();
        }
    }

    public List<T> after(long number) {
        return ReliableReceiver.after(messages.toList(), number);
    }

    /** Whether {@link #after} has every message that has followed this number. */
    public boolean isCompleteAfter(long number) {
        return number >= lastLost;
    }

    public boolean isEmpty() {
        return messages.isEmpty();
    }

    private void loseOldest() {
        lastLost = messages.first().number();
        messages.removeUpTo(lastLost);
    }
}
