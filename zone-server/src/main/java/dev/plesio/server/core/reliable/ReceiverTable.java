package dev.plesio.server.core.reliable;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A {@link ReliableReceiver} for each sender that has been heard from recently. */
public final class ReceiverTable<K> {
    /** Far longer than a sender goes on repeating a message that has been accepted. */
    static final long MEMORY_MS = 60_000;

    private record Entry(ReliableReceiver receiver, long heardMs) {}

    /** The sender that has been silent longest comes first. */
    private final Map<K, Entry> bySender = new LinkedHashMap<>();

    /** Returns the messages of the batch that are new. */
    public <T extends Sequenced> List<T> accept(K sender, List<T> batch, long nowMs) {
        Entry known = bySender.remove(sender);
        ReliableReceiver receiver = known == null ? new ReliableReceiver() : known.receiver;
        Iterator<Entry> oldestFirst = bySender.values().iterator();
        while (oldestFirst.hasNext() && oldestFirst.next().heardMs < nowMs - MEMORY_MS) {
            oldestFirst.remove();
        }
        bySender.put(sender, new Entry(receiver, nowMs));
        return receiver.accept(batch);
    }

    /** The number to acknowledge to this sender; zero if it is unknown. */
    public long lastFrom(K sender) {
        Entry known = bySender.get(sender);
        return known == null ? 0 : known.receiver.last();
    }
}
