package dev.plesio.server.core.interest;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The entities in one {@link View}, each under a handle: the small number by which the client knows it. For each handle
 * it holds only the entity's slot and the version that the client was last sent, so nothing piles up for a slow client.
 */
final class InterestSet {
    static final int UNKNOWN = -1;

    /** A set of more entities than this has its own index, since filling the shared one would take too long. */
    private static final int CROWDED = 256;

    /**
     * Finds a slot's handle. It is never cleared: {@link #handleOf} checks each answer against the set. So all small sets
     * of a replica can take turns with one index, which stays in the processor's cache.
     */
    static final class Index {
        private final IntArrayList changed = new IntArrayList();
        private int[] handles = {};
        private @Nullable InterestSet filledFor;
    }

    private final EntitySlots entities;
    private final IntArrayList changed;
    private Index index;
    private boolean crowded;

    /**
     * For each handle, its slot and then its sent version, so that both are one cache miss. A free handle has
     * {@link EntitySlots#NONE} and the version zero, so it never counts as changed. An odd version means that the client
     * has not been told of the entity at all.
     */
    private int[] entries = {};

    private int handleCount;
    private int firstFree;

    InterestSet(EntitySlots entities, Index sharedIndex) {
        this.entities = entities;
        this.changed = sharedIndex.changed;
        this.index = sharedIndex;
    }

    /** All handles are below this. Some may be free. */
    int handleCount() {
        return handleCount;
    }

    /** {@link EntitySlots#NONE} for a free handle. */
    int slot(int handle) {
        return entries[2 * handle];
    }

    int sentVersion(int handle) {
        return entries[2 * handle + 1];
    }

    boolean isAnnounced(int handle) {
        return (sentVersion(handle) & 1) == 0;
    }

    boolean isChanged(int handle) {
        return sentVersion(handle) != entities.version(slot(handle));
    }

    void markSent(int handle) {
        entries[2 * handle + 1] = entities.version(slot(handle));
    }

    /** The handle of a slot, or {@link #UNKNOWN}. */
    int handleOf(int slot) {
        int[] handles = handlesBySlot(slot);
        int handle = handles[slot];
        return handle < handleCount && slot(handle) == slot ? handle : UNKNOWN;
    }

    /** Leaves only those slots in a list that are not in this set. */
    void removeKnownFrom(IntArrayList list) {
        int[] candidates = list.elements();
        int[] handles = handlesBySlot(entities.capacity() - 1);
        int kept = 0;
        for (int i = 0, size = list.size(); i < size; i++) {
            int handle = handles[candidates[i]];
            if (handle >= handleCount || slot(handle) != candidates[i]) {
                candidates[kept++] = candidates[i];
            }
        }
        list.size(kept);
    }

    /**
     * Replaces a list of slots with the handles of those that have unsent changes. In a crowd each step misses the cache
     * for each entity. Loops this short let the processor wait for many misses at once, which halves their cost.
     */
    void toChangedHandles(IntArrayList list) {
        int[] items = list.elements();
        int[] handles = handlesBySlot(entities.capacity() - 1);
        int kept = 0;
        for (int i = 0; i < list.size(); i++) {
            int handle = handles[items[i]];
            boolean isChanged = handle < handleCount && slot(handle) == items[i] && isChanged(handle);
            items[kept] = handle;
            kept += isChanged ? 1 : 0;
        }
        list.size(kept);
    }

    /** Gives an entity the lowest free handle, since a low one takes fewer bytes. */
    void add(int slot) {
        while (firstFree < handleCount && slot(firstFree) != EntitySlots.NONE) {
            firstFree++;
        }
        int handle = firstFree++;
        if (2 * handle == entries.length) {
            entries = Arrays.copyOf(entries, 2 * (handle + handle / 2 + 16));
        }
        handleCount = Math.max(handleCount, handle + 1);
        entries[2 * handle] = slot;
        entries[2 * handle + 1] = entities.version(slot) - 1;
        if (handleCount > CROWDED && !crowded) {
            crowded = true;
            index = new Index();
        }
        handlesBySlot(slot)[slot] = handle;
    }

    void remove(int handle) {
        entries[2 * handle] = EntitySlots.NONE;
        entries[2 * handle + 1] = 0;
        firstFree = Math.min(firstFree, handle);
        while (handleCount > 0 && slot(handleCount - 1) == EntitySlots.NONE) {
            handleCount--;
        }
    }

    /**
     * The handles whose entities have changed since they were last sent, in a list that all sets of a replica reuse. It
     * writes every handle, and keeps those that differ, since a branch would be mispredicted at each change.
     */
    IntArrayList findChanges() {
        changed.size(handleCount);
        int[] handles = changed.elements();
        int kept = 0;
        for (int handle = 0; handle < handleCount; handle++) {
            int difference = sentVersion(handle) ^ entities.version(slot(handle));
            handles[kept] = handle;
            kept += (difference | -difference) >>> 31;
        }
        changed.size(kept);
        return changed;
    }

    /** The slots of the same entities, in the same list. */
    IntArrayList findChangedSlots() {
        findChanges().replaceAll((int handle) -> slot(handle));
        return changed;
    }

    /**
     * The slots that have changed since the replica had this {@link EntitySlots#changeCount}, in the same list. Some may
     * be outside this set, or listed twice. If they are more than the set has, it gives {@link #findChangedSlots}.
     */
    IntArrayList findSlotsChangedSince(long changeCount) {
        changed.clear();
        return entities.addChangesSince(changeCount, handleCount, changed) ? changed : findChangedSlots();
    }

    @SuppressWarnings("ReferenceEquality")
    private int[] handlesBySlot(int slot) {
        if (index.filledFor != this || slot >= index.handles.length) {
            if (index.handles.length < entities.capacity()) {
                index.handles = new int[entities.capacity()];
            }
            index.filledFor = this;
            for (int handle = 0; handle < handleCount; handle++) {
                index.handles[slot(handle)] = handle;
            }
        }
        return index.handles;
    }
}
