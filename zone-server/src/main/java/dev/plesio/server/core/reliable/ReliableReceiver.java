package dev.plesio.server.core.reliable;

import java.util.List;

/**
 * The receiving end of a {@link ReliableSender}'s stream. Each batch starts at the oldest unacknowledged message, so
 * the receiver needs no reorder buffer. Its whole state is the highest sequence number that it has accepted: messages
 * above that number are new and in order, and the rest are duplicates.
 *
 * <p>Its owner answers every batch with {@link #last}, also a batch of duplicates, since that means that an
 * acknowledgement was lost.
 */
public final class ReliableReceiver {
    private long last;

    /** Returns the messages of the batch that are new. */
    public <T extends Sequenced> List<T> accept(List<T> batch) {
        List<T> fresh = after(batch, last);
        if (!fresh.isEmpty()) {
            last = fresh.get(fresh.size() - 1).number();
        }
        return fresh;
    }

    /** Takes the messages up to this number for accepted. */
    void skipTo(long number) {
        last = Math.max(last, number);
    }

    /** The number to acknowledge. */
    public long last() {
        return last;
    }

    /**
     * The messages that are numbered above {@code last}, as a view of the list. This is for an entity, which keeps its
     * sequence numbers in its own state so that they cross zone borders with it.
     */
    public static <T extends Sequenced> List<T> after(List<T> messages, long last) {
        int from = 0;
        while (from < messages.size() && messages.get(from).number() <= last) {
            from++;
        }
        return from == 0 ? messages : messages.subList(from, messages.size());
    }
}
