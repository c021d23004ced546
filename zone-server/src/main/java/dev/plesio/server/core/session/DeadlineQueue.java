package dev.plesio.server.core.session;

import it.unimi.dsi.fastutil.longs.Long2ObjectRBTreeMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectSortedMap;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Schedules the connections of one gateway loop, earliest deadline first. If the loop falls behind, all packets are
 * delayed equally, and each carries more.
 */
final class DeadlineQueue<T> {
    /** One member's handle. Scheduling it earlier leaves a stale entry in the queue, which is skipped later. */
    final class Entry {
        private final T member;
        private long deadlineMs = Long.MAX_VALUE;

        private Entry(T member) {
            this.member = member;
        }

        /**
         * Schedules the member no later than this time. A time in the past counts as now, or a member that asks for "at
         * once" would overtake those that are really overdue.
         */
        void scheduleBy(long wantedMs) {
            long byMs = Math.max(wantedMs, nowMs);
            if (byMs < deadlineMs) {
                deadlineMs = byMs;
                byDeadline.computeIfAbsent(byMs, unused -> new ArrayDeque<>()).add(this);
            }
        }

        /**
         * Schedules the member again after it has been served. Between {@link #next} and this call, it cannot be
         * scheduled.
         */
        void release(long nextMs) {
            deadlineMs = Long.MAX_VALUE;
            scheduleBy(nextMs);
        }
    }

    private final Long2ObjectSortedMap<ArrayDeque<Entry>> byDeadline = new Long2ObjectRBTreeMap<>();
    private long nowMs;

    Entry newEntry(T member) {
        return new Entry(member);
    }

    void advance(long newNowMs) {
        nowMs = newNowMs;
    }

    /** Removes and returns the member with the earliest deadline, if that is before {@code beforeMs}. */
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
