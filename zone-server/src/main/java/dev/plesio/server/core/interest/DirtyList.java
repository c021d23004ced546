package dev.plesio.server.core.interest;

import java.util.Arrays;
import java.util.function.IntPredicate;

/** The dirty entities of one view. Each is a row of three numbers in one array, which is all that sorting needs. */
final class DirtyList {
    private static final int HANDLE = 0;
    private static final int SLOT = 1;

    /** When it became dirty. The low 32 bits of the time are enough to compute an age. */
    private static final int SINCE = 2;

    private static final int WIDTH = 3;

    private int[] rows = {};
    private int size;

    int size() {
        return size;
    }

    int handle(int index) {
        return rows[index * WIDTH + HANDLE];
    }

    int slot(int index) {
        return rows[index * WIDTH + SLOT];
    }

    int ageMs(int index, long nowMs) {
        return (int) nowMs - rows[index * WIDTH + SINCE];
    }

    void add(int handle, int slot, long sinceMs) {
        int at = size * WIDTH;
        resize(size + 1);
        rows[at + HANDLE] = handle;
        rows[at + SLOT] = slot;
        rows[at + SINCE] = (int) sinceMs;
    }

    /** New rows hold arbitrary values until they are set. */
    void resize(int newSize) {
        if (newSize * WIDTH > rows.length) {
            rows = Arrays.copyOf(rows, (newSize + newSize / 2 + 8) * WIDTH);
        }
        size = newSize;
    }

    void set(int index, DirtyList from, int fromIndex) {
        for (int column = 0; column < WIDTH; column++) {
            rows[index * WIDTH + column] = from.rows[fromIndex * WIDTH + column];
        }
    }

    void copy(DirtyList from) {
        resize(from.size);
        System.arraycopy(from.rows, 0, rows, 0, size * WIDTH);
    }

    void removeFirst(int count) {
        size -= count;
        System.arraycopy(rows, count * WIDTH, rows, 0, size * WIDTH);
    }

    void removeHandles(IntPredicate isGone) {
        int kept = 0;
        for (int i = 0; i < size; i++) {
            if (!isGone.test(handle(i))) {
                set(kept++, this, i);
            }
        }
        size = kept;
    }
}
