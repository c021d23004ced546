package dev.plesio.server.core.reliable;

import java.util.List;

/**
 * A stream's latest messages, from which a receiver that has been away catches up. It never holds the sender back: when
 * it is full, its oldest messages are lost.
 */
public final class ReplayBuffer<T extends Sequenced> extends MessageQueue<T> {
    private final int maxBytes;
    private long lastLost;

    /** The messages up to {@code lastLost} cannot be sent again. */
    public ReplayBuffer(int maxBytes, long lastLost) {
        this.maxBytes = maxBytes;
        this.lastLost = lastLost;
    }

    @Override
    public void add(T message) {
        super.add(message);
        while (bytes() > maxBytes) {
            loseOldest();
        }
    }

    /** Forgets the messages up to this number, which nobody will ask for. They do not count as lost. */
    public void acknowledge(long number) {
        removeUpTo(number);
    }

    /** Loses the messages with a lower number. */
    public void dropBefore(long number) {
        while (!isEmpty() && first().number() < number) {
            loseOldest();
        }
    }

    public List<T> after(long number) {
        return ReliableReceiver.after(toList(), number);
    }

    /** Whether {@link #after} has every message that has followed this number. */
    public boolean isCompleteAfter(long number) {
        return number >= lastLost;
    }

    private void loseOldest() {
        lastLost = first().number();
        removeUpTo(lastLost);
    }
}
