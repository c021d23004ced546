package dev.plesio.server.core.reliable;

import java.util.List;
import java.util.Objects;

/** A {@link ReliableReceiver} for each sender that has been heard from recently. */
public final class ReceiverTable<K> {
    /** Far longer than a sender goes on repeating a message that has been accepted. */
    static final long MEMORY_MS = 60_000;

    private final ExpiringMap<K, ReliableReceiver> bySender = new ExpiringMap<>(MEMORY_MS);

    /** Returns the messages of the batch that are new. */
    public <T extends Sequenced> List<T> accept(K sender, List<T> batch, long nowMs) {
        return renew(sender, nowMs).accept(batch);
    }

    /** Takes a sender's messages up to this number for accepted. */
    public void skipTo(K sender, long number, long nowMs) {
        renew(sender, nowMs).skipTo(number);
    }

    private ReliableReceiver renew(K sender, long nowMs) {
        ReliableReceiver receiver = Objects.requireNonNullElseGet(bySender.get(sender), ReliableReceiver::new);
        bySender.put(sender, receiver, nowMs);
        bySender.expire(nowMs, silent -> {});
        return receiver;
    }

    /** The number to acknowledge to this sender; zero if it is unknown. */
    public long lastFrom(K sender) {
        ReliableReceiver receiver = bySender.get(sender);
        return receiver == null ? 0 : receiver.last();
    }
}
