package dev.plesio.server.core.reliable;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The recipient's half of {@link ReliableSender}: the highest number that it has taken from each recent sender. */
public final class ReliableReceiver<K> {
    /** Far longer than a sender goes on repeating a letter that was taken. */
    private static final long MEMORY_MS = 60_000;

    /** What is remembered of one sender. */
    public record Snapshot<K>(K sender, long number, long heardMs) {}

    private record Mark(long number, long heardMs) {}

    /** In the order in which they were last heard from. */
    private final Map<K, Mark> marks = new LinkedHashMap<>();

    /** Passes on the letters that are new, and returns the number to acknowledge. */
    public <T extends Sequenced> long take(K sender, List<T> messages, long nowMs, Consumer<T> recipient) {
        Mark before = marks.remove(sender);
        long last = before == null ? 0 : before.number;
        for (T message : messages) {
            if (message.number() > last) {
                last = message.number();
                recipient.accept(message);
            }
        }
        Iterator<Mark> oldestFirst = marks.values().iterator();
        while (oldestFirst.hasNext() && oldestFirst.next().heardMs < nowMs - MEMORY_MS) {
            oldestFirst.remove();
        }
        marks.put(sender, new Mark(last, nowMs));
        return last;
    }

    public List<Snapshot<K>> pack() {
        return marks.entrySet().stream()
                .map(mark -> new Snapshot<>(mark.getKey(), mark.getValue().number, mark.getValue().heardMs))
                .toList();
    }

    public void unpack(List<Snapshot<K>> packed) {
        packed.forEach(mark -> marks.put(mark.sender, new Mark(mark.number, mark.heardMs)));
    }
}
