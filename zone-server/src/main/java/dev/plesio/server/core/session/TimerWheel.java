package dev.plesio.server.core.session;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Schedules the connections of one gateway loop. Each is served in the last tick that starts before its deadline. If the
 * loop falls behind, all packets are delayed equally, and each carries more.
 */
final class TimerWheel<T> {
    private static final int SLOTS = 16;
    private static final long UNSCHEDULED = Long.MAX_VALUE;

    /** One member's handle. Scheduling it earlier leaves it in its old slot too, where it is skipped. */
    final class Entry {
        private final T member;
        private long tick = UNSCHEDULED;
        private boolean isDue;

        private Entry(T member) {
            this.member = member;
        }

        /**
         * Schedules the member no later than this time. A time in the past counts as now, or a member that asks for "at
         * once" would overtake those that are really overdue.
         */
        void scheduleBy(long deadlineMs) {
            scheduleIn(Math.max(currentTick, tickBefore(deadlineMs)));
        }

        /** Schedules the member for a later tick, after it has been served. Since {@link #next}, nothing else could. */
        void release(long deadlineMs) {
            tick = UNSCHEDULED;
            isDue = false;
            scheduleIn(Math.max(currentTick + 1, tickBefore(deadlineMs)));
        }

        private void scheduleIn(long wantedTick) {
            long earlierTick = Math.min(wantedTick, currentTick + SLOTS - 1);
            if (earlierTick < tick) {
                tick = earlierTick;
                isDue = tick == currentTick;
                (isDue ? due : slotOf(tick)).add(this);
            }
        }
    }

    private final int tickMs;
    private final List<List<Entry>> slots =
            Stream.<List<Entry>>generate(ArrayList::new).limit(SLOTS).toList();
    private final ArrayDeque<Entry> due = new ArrayDeque<>();
    private long currentTick;

    TimerWheel(int tickMs) {
        this.tickMs = tickMs;
    }

    Entry newEntry(T member) {
        return new Entry(member);
    }

    /** Moves every member that is scheduled after this time forward to it. */
    void scheduleAllBy(long deadlineMs) {
        for (long tick = Math.max(currentTick, tickBefore(deadlineMs)) + 1; tick < currentTick + SLOTS; tick++) {
            slotOf(tick).forEach(entry -> entry.scheduleBy(deadlineMs));
            slotOf(tick).clear();
        }
    }

    /** Makes the members of all ticks up to this time due. */
    void advance(long nowMs) {
        long newTick = Math.max(currentTick, nowMs / tickMs);
        for (long tick = currentTick + 1; tick <= Math.min(newTick, currentTick + SLOTS); tick++) {
            for (Entry entry : slotOf(tick)) {
                if (entry.tick == tick && !entry.isDue) {
                    entry.isDue = true;
                    due.add(entry);
                }
            }
            slotOf(tick).clear();
        }
        currentTick = newTick;
    }

    boolean hasNext() {
        return !due.isEmpty();
    }

    /** Removes and returns the member that has been due for longest. */
    @Nullable
    T next() {
        Entry entry = due.poll();
        return entry == null ? null : entry.member;
    }

    /** For how long that member has been due. */
    long lagMs(long nowMs) {
        return due.isEmpty() ? 0 : nowMs - due.getFirst().tick * tickMs;
    }

    private long tickBefore(long deadlineMs) {
        return (deadlineMs - 1) / tickMs;
    }

    private List<Entry> slotOf(long tick) {
        return slots.get((int) (tick % SLOTS));
    }
}
