package dev.plesio.server.core.recovery;

import it.unimi.dsi.fastutil.longs.LongLinkedOpenHashSet;
import java.util.function.LongConsumer;

/** The keys of one actor's records that have changed since its last checkpoint. On a single node it notes nothing. */
public final class ChangedRecords {

    /** Clearing a set takes as long as it is large, so it shrinks again after a burst. */
    private static final int KEPT_CAPACITY = 256;

    private final LongLinkedOpenHashSet critical = new LongLinkedOpenHashSet(0);
    private final LongLinkedOpenHashSet minor = new LongLinkedOpenHashSet(0);
    private boolean tracking;

    public boolean isTracking() {
        return tracking;
    }

    /** For a change that others may act on, such as an NPC's death. The actor's next messages wait for its checkpoint. */
    public void critical(long key) {
        if (tracking) {
            critical.add(key);
        }
    }

    /** For a change that can be lost without harm, such as a new motion. It waits for the next periodic checkpoint. */
    public void minor(long key) {
        if (tracking) {
            minor.add(key);
        }
    }

    void setTracking(boolean isTracking) {
        tracking = isTracking;
        drainAll(key -> {});
    }

    boolean isEmpty() {
        return critical.isEmpty() && minor.isEmpty();
    }

    boolean hasCritical() {
        return !critical.isEmpty();
    }

    void drainCritical(LongConsumer action) {
        if (!critical.isEmpty()) {
            critical.forEach((long key) -> {
                minor.remove(key);
                action.accept(key);
            });
            critical.clear();
            critical.trim(KEPT_CAPACITY);
        }
    }

    void drainAll(LongConsumer action) {
        drainCritical(action);
        minor.forEach(action);
        minor.clear();
        minor.trim(KEPT_CAPACITY);
    }
}
