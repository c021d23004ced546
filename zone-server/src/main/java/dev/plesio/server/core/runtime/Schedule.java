package dev.plesio.server.core.runtime;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * A set of items that each have a deadline. The deadlines lie side by side in one array, so finding those that are due
 * touches no other item, and takes about 10 µs among 20,000. Unlike in a heap, changing a deadline is one write.
 */
public final class Schedule<T extends Schedule.Item> {
    /** An item is in at most one schedule. */
    public static class Item {
        /**
         * Its place in the schedule, counted from 1, or zero. A schedule does not migrate: its owner fills it again.
         * Kryo may run no initialiser, so zero must mean that it is in none.
         */
        transient int place;
    }

    private final List<T> items = new ArrayList<>();
    private long[] deadlinesMs = new long[4];
    private long dueMs = StateMachine.NEVER;

    /** Sets an item's deadline, and adds the item if it is new. */
    public void set(T item, long deadlineMs) {
        if (item.place == 0) {
            items.add(item);
            item.place = items.size();
            if (item.place > deadlinesMs.length) {
                deadlinesMs = Arrays.copyOf(deadlinesMs, 2 * deadlinesMs.length);
            }
        }
        deadlinesMs[item.place - 1] = deadlineMs;
        dueMs = Math.min(dueMs, deadlineMs);
    }

    public void remove(T item) {
        if (item.place > 0) {
            T last = items.remove(items.size() - 1);
            if (item.place <= items.size()) {
                items.set(item.place - 1, last);
                deadlinesMs[item.place - 1] = deadlinesMs[last.place - 1];
                last.place = item.place;
            }
            item.place = 0;
        }
    }

    /** Visits each item that is due. It stays due unless the action removes it or sets a later deadline. */
    public void forEachDue(long nowMs, Consumer<T> action) {
        if (dueMs > nowMs) {
            return;
        }
        // Backwards, so that a removal moves only an item that has been visited.
        for (int index = items.size() - 1; index >= 0; index--) {
            if (deadlinesMs[index] <= nowMs && index < items.size()) {
                action.accept(items.get(index));
            }
        }
        long earliestMs = StateMachine.NEVER;
        for (int index = items.size() - 1; index >= 0; index--) {
            earliestMs = Math.min(earliestMs, deadlinesMs[index]);
        }
        dueMs = earliestMs;
    }

    /** The schedule's own list, for reading only. */
    public List<T> items() {
        return items;
    }

    /** No item is due before this. */
    public long dueMs() {
        return dueMs;
    }
}
