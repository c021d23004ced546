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
        private int[] handles = {};
        private @Nullable InterestSet filledFor;
    }

    private final EntitySlots entities;
    private Index index;
    private boolean crowded;

    /** By handle. A free handle has {@link EntitySlots#NONE} and the version zero, so it never counts as changed. */
    private int[] slots = {};

    /** An odd version means that the client has not been told of the entity at all. */
    private int[] sentVersions = {};

    private int handleCount;
    private int firstFree;

    InterestSet(EntitySlots entities, Index sharedIndex) {
        this.entities = entities;
        this.index = sharedIndex;
    }

    /** All handles are below this. Some may be free. */
    int handleCount() {
        return handleCount;
    }

    /** {@link EntitySlots#NONE} for a free handle. */
    int slot(int handle) {
        return slots[handle];
    }

    int sentVersion(int handle) {
        return sentVersions[handle];
    }

    boolean isAnnounced(int handle) {
        return (sentVersions[handle] & 1) == 0;
    }

    boolean isChanged(int handle) {
        return sentVersions[handle] != entities.version(slots[handle]);
    }

    void markSent(int handle) {
        sentVersions[handle] = entities.version(slots[handle]);
    }

    /** The handle of a slot, or {@link #UNKNOWN}. */
    int handleOf(int slot) {
        int[] handles = handlesBySlot(slot);
        int handle = handles[slot];
        return handle < handleCount && slots[handle] == slot ? handle : UNKNOWN;
    }

    /** Leaves only those slots in a list that are not in this set. */
    void removeKnownFrom(IntArrayList list) {
        int[] candidates = list.elements();
        int[] handles = handlesBySlot(entities.capacity() - 1);
        int kept = 0;
        for (int i = 0, size = list.size(); i < size; i++) {
            int handle = handles[candidates[i]];
            if (handle >= handleCount || slots[handle] != candidates[i]) {
                candidates[kept++] = candidates[i];
            }
        }
        list.size(kept);
    }

    /** Gives an entity the lowest free handle, since a low one takes fewer bytes. */
    void add(int slot) {
        while (firstFree < handleCount && slots[firstFree] != EntitySlots.NONE) {
            firstFree++;
        }
        int handle = firstFree++;
        if (handle == slots.length) {
            slots = Arrays.copyOf(slots, handle + handle / 2 + 16);
            sentVersions = Arrays.copyOf(sentVersions, slots.length);
        }
        handleCount = Math.max(handleCount, handle + 1);
        slots[handle] = slot;
        sentVersions[handle] = entities.version(slot) - 1;
        if (handleCount > CROWDED && !crowded) {
            crowded = true;
            index = new Index();
        }
        handlesBySlot(slot)[slot] = handle;
    }

    void remove(int handle) {
        slots[handle] = EntitySlots.NONE;
        sentVersions[handle] = 0;
        firstFree = Math.min(firstFree, handle);
        while (handleCount > 0 && slots[handleCount - 1] == EntitySlots.NONE) {
            handleCount--;
        }
    }

    /** Replaces the contents of {@code changed} with the handles whose entities have changed since they were last sent. */
    void findChanges(IntArrayList changed) {
        changed.clear();
        for (int handle = 0; handle < handleCount; handle++) {
            if (isChanged(handle)) {
                changed.add(handle);
            }
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private int[] handlesBySlot(int slot) {
        if (index.filledFor != this || slot >= index.handles.length) {
            if (index.handles.length < entities.capacity()) {
                index.handles = new int[entities.capacity()];
            }
            index.filledFor = this;
            for (int handle = 0; handle < handleCount; handle++) {
                index.handles[slots[handle]] = handle;
            }
        }
        return index.handles;
    }
}
