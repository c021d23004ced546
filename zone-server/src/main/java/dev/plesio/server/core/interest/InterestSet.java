package dev.plesio.server.core.interest;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/**
 * The entities in one {@link View}, each under a handle: the small number by which the client knows it. The set holds
 * no motion or state, only bits that say which of those are dirty, so nothing piles up for a slow client.
 *
 * <p>It is a few arrays indexed by handle, with no object for each entity. Among 1,500 players, 7,000 entities enter a
 * view each second, and such objects took most of each pause of the garbage collector.
 */
final class InterestSet {
    /** This and the next three are the dirty bits: the parts of an entity that the client has yet to be sent. */
    static final int ARRIVAL = 1;

    static final int MOTION = 2;
    static final int STATE = 4;
    static final int PEER = 8;

    /** The state version of an entity whose state the client has never been sent. */
    private static final long NO_VERSION = -1;

    final DirtyList dirty = new DirtyList();

    private final SpatialGrid grid;
    private final IntArrayList freeHandles = new IntArrayList();
    private int handleCount;
    private int[] slots = {};
    /** Where this view stands in each entity's list of viewers. */
    private int[] viewerIndexes = {};

    private byte[] dirtyParts = {};

    /** Grows only when a state is sent, so a game without states does not pay for it. */
    private long[] stateVersions = {};

    InterestSet(SpatialGrid grid) {
        this.grid = grid;
    }

    /** All handles are below this. Some may be removed or free. */
    int handleCount() {
        return handleCount;
    }

    /** The entity's slot in the grid, or {@link SpatialGrid#NONE} if it has been removed. */
    int slot(int handle) {
        return slots[handle];
    }

    boolean isRemoved(int handle) {
        return slots[handle] == SpatialGrid.NONE;
    }

    ReplicatedEntity entity(int handle) {
        return grid.entityIn(slots[handle]);
    }

    /** Adds an entity with nothing dirty, and returns its handle. */
    int add(ReplicatedEntity entity, int viewer) {
        int handle = freeHandles.isEmpty() ? newHandle() : freeHandles.popInt();
        slots[handle] = entity.slot;
        viewerIndexes[handle] = entity.addViewer(viewer, handle);
        if (handle < stateVersions.length) {
            stateVersions[handle] = NO_VERSION;
        }
        markSent(handle);
        return handle;
    }

    /** The handle stays in use until the client has been told, and it is {@linkplain #free freed}. */
    void remove(int handle) {
        entity(handle).removeViewer(viewerIndexes[handle]);
        slots[handle] = SpatialGrid.NONE;
    }

    void free(int handle) {
        freeHandles.add(handle);
    }

    void setViewerIndex(int handle, int index) {
        viewerIndexes[handle] = index;
    }

    boolean isDirty(int handle, int part) {
        return (dirtyParts[handle] & part) != 0;
    }

    /**
     * Returns whether nothing was dirty before. The caller passes the slot, since looking it up is a cache miss.
     */
    boolean markDirty(int handle, int slot, int parts, long sinceMs) {
        boolean first = dirtyParts[handle] == 0;
        dirtyParts[handle] = (byte) (dirtyParts[handle] | parts);
        if (first) {
            dirty.add(handle, slot, sinceMs);
        }
        return first;
    }

    /** The fields of the entity's state that are newer than those last sent. */
    byte[] unsentState(int handle) {
        return entity(handle).state.since(handle < stateVersions.length ? stateVersions[handle] : NO_VERSION);
    }

    void stateSent(int handle) {
        int known = stateVersions.length;
        if (handle >= known) {
            stateVersions = Arrays.copyOf(stateVersions, slots.length);
            Arrays.fill(stateVersions, known, slots.length, NO_VERSION);
        }
        stateVersions[handle] = entity(handle).state.newest();
    }

    void markSent(int handle) {
        dirtyParts[handle] = 0;
    }

    private int newHandle() {
        if (handleCount == slots.length) {
            int capacity = handleCount + handleCount / 2 + 16;
            slots = Arrays.copyOf(slots, capacity);
            viewerIndexes = Arrays.copyOf(viewerIndexes, capacity);
            dirtyParts = Arrays.copyOf(dirtyParts, capacity);
        }
        return handleCount++;
    }
}
