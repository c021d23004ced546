package dev.plesio.server.mail;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The recipient's half of {@link Outbox}: the highest number that it has taken from each recent sender. */
public final class Senders<K> {
    /** Far longer than a sender goes on repeating a letter that was taken. */
    private static final long MEMORY_MS = 60_000;

    /** What is remembered of one sender. */
    public record Bag<K>(K sender, long number, long heardMs) {}

    private record Mark(long number, long heardMs) {}

    /** In the order in which they were last heard from. */
    private final Map<K, Mark> marks = new LinkedHashMap<>();

    /** Passes on the letters that are new, and returns the number to acknowledge. */
    public <T extends Numbered> long take(K sender, List<T> letters, long nowMs, Consumer<T> recipient) {
        Mark before = marks.remove(sender);
        long last = before == null ? 0 : before.number;
        for (T letter : letters) {
            if (letter.number() > last) {
                last = letter.number();
                recipient.accept(letter);
            }
        }
        Iterator<Mark> oldestFirst = marks.values().iterator();
        while (oldestFirst.hasNext() && oldestFirst.next().heardMs < nowMs - MEMORY_MS) {
            oldestFirst.remove();
        }
        marks.put(sender, new Mark(last, nowMs));
        return last;
    }

    public List<Bag<K>> pack() {
        return marks.entrySet().stream()
                .map(mark -> new Bag<>(mark.getKey(), mark.getValue().number, mark.getValue().heardMs))
                .toList();
    }

    public void unpack(List<Bag<K>> packed) {
        packed.forEach(mark -> marks.put(mark.sender, new Mark(mark.number, mark.heardMs)));
    }
}
