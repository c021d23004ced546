package dev.plesio.protocol.message;

import java.util.ArrayList;
import java.util.List;

/** A ring buffer of the latest entries of a sequence, addressed by their number in the whole sequence. */
public final class Ring<T> {
    private final int capacity;
    private final List<T> entries = new ArrayList<>();
    private long count;

    public Ring(int capacity) {
        this.capacity = capacity;
    }

    public void add(T entry) {
        if (entries.size() < capacity) {
            entries.add(entry);
        } else {
            entries.set((int) (count % capacity), entry);
        }
        count++;
    }

    /** How many entries have ever been added. */
    public long count() {
        return count;
    }

    /** The number of the oldest that is still held. */
    public long oldest() {
        return count - entries.size();
    }

    /** The entries of a range that are still held. */
    public List<T> range(long first, int length) {
        List<T> found = new ArrayList<>();
        for (long number = Math.max(first, oldest()); number < count && number - first < length; number++) {
            found.add(entries.get((int) (number % capacity)));
        }
        return found;
    }

    /** Replaces an entry, if it is held. */
    public void set(long number, T entry) {
        if (number >= oldest() && number < count) {
            entries.set((int) (number % capacity), entry);
        }
    }
}
