package dev.plesio.server.core.session;

import it.unimi.dsi.fastutil.longs.Long2ObjectRBTreeMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectSortedMap;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Whose turn it is on one loop: the earliest deadline first. So a loop that falls behind delays all frames alike, and
 * each of them carries more.
 */
final class DeadlineQueue<T> {
    /** One member's place. Asking for an earlier turn leaves the later entry behind, to be skipped when it comes up. */
    final class Entry {
        private final T member;
        private long deadlineMs = Long.MAX_VALUE;

        private Entry(T member) {
            this.member = member;
        }

        /** A deadline in the past counts as now, or those that say "at once" would look long overdue. */
        void askBy(long wantedMs) {
            long byMs = Math.max(wantedMs, nowMs);
            if (byMs < deadlineMs) {
                deadlineMs = byMs;
                byDeadline.computeIfAbsent(byMs, unused -> new ArrayDeque<>()).add(this);
            }
        }

        /** Ends a turn. Until then, asking does nothing. */
        void release(long nextMs) {
            deadlineMs = Long.MAX_VALUE;
            askBy(nextMs);
        }
    }

    private final Long2ObjectSortedMap<ArrayDeque<Entry>> byDeadline = new Long2ObjectRBTreeMap<>();
    private long nowMs;

    Entry placeFor(T member) {
        return new Entry(member);
    }

    void advance(long newNowMs) {
        nowMs = newNowMs;
    }

    /** Begins the turn of the next whose deadline is before this. */
    @Nullable
    T next(long beforeMs) {
        while (firstDeadlineMs() < beforeMs) {
            long deadlineMs = firstDeadlineMs();
            ArrayDeque<Entry> entries = byDeadline.get(deadlineMs);
            Entry entry = entries.remove();
            if (entries.isEmpty()) {
                byDeadline.remove(deadlineMs);
            }
            if (entry.deadlineMs == deadlineMs) {
                entry.deadlineMs = Long.MIN_VALUE;
                return entry.member;
            }
        }
        return null;
    }

    long firstDeadlineMs() {
        return byDeadline.isEmpty() ? Long.MAX_VALUE : byDeadline.firstLongKey();
    }
}
