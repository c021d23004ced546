package dev.plesio.server.core.interest;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.messages.ToReplica;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.function.Consumer;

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

    /** A record's handle and age. This and the next two estimate the size of what is dirty. */
    private static final int RECORD_OVERHEAD_BYTES = 4;

    private static final int ARRIVAL_BYTES = 14;
    private static final int PEER_BYTES = 40;
    /** The state version of an entity whose state the client has never been sent. */
    private static final long NO_VERSION = -1;

    private final DirtyList dirty = new DirtyList();

    private final SpatialGrid grid;
    private final UpdatePriority priority;
    /** The handles of the entities that have left since the last packet. */
    private final IntArrayList removed = new IntArrayList();

    private final IntArrayList freeHandles = new IntArrayList();
    private int handleCount;
    /** Each entity's slot in the grid, or {@link SpatialGrid#NONE} if it has been removed. */
    private int[] slots = {};
    /** Where this view stands in each entity's list of viewers. */
    private int[] viewerIndexes = {};

    private byte[] dirtyParts = {};

    /** Grows only when a state is sent, so a game without states does not pay for it. */
    private long[] stateVersions = {};

    InterestSet(SpatialGrid grid, UpdatePriority priority) {
        this.grid = grid;
        this.priority = priority;
    }

    /** All handles are below this. Some may be removed or free. */
    int handleCount() {
        return handleCount;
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
        dirtyParts[handle] = 0;
        return handle;
    }

    /** The handle stays in use until {@link #takeRemoved}. */
    void remove(int handle) {
        entity(handle).removeViewer(viewerIndexes[handle]);
        slots[handle] = SpatialGrid.NONE;
        removed.add(handle);
    }

    /** Frees the handles of the removed entities, and adds those that the client knows to {@code leaves}. */
    void takeRemoved(IntArrayList leaves) {
        if (removed.isEmpty()) {
            return;
        }
        dirty.removeHandles(this::isRemoved);
        for (int i = 0; i < removed.size(); i++) {
            int handle = removed.getInt(i);
            if (!isDirty(handle, ARRIVAL)) {
                leaves.add(handle);
            }
            freeHandles.add(handle);
        }
        removed.clear();
    }

    /**
     * Removes the entities beyond the outer radius, and then finds those within the inner one that are not in the set.
     * Returns whether it has removed any. A {@code Vec3} as the centre would have to be allocated for every scan.
     */
    boolean scan(double x, double y, double innerM, double outerM, Consumer<ReplicatedEntity> onFound) {
        int removedBefore = removed.size();
        grid.beginSearch();
        for (int handle = 0; handle < handleCount; handle++) {
            int slot = slots[handle];
            if (slot != SpatialGrid.NONE) {
                grid.skip(slot);
                if (grid.distanceSquared(slot, x, y) > outerM * outerM) {
                    remove(handle);
                }
            }
        }
        grid.forEachWithin(x, y, innerM, onFound);
        return removed.size() > removedBefore;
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

    /** The dirty entities form a queue, which the next two methods index. */
    int dirtyCount() {
        return dirty.size();
    }

    int dirtyHandle(int index) {
        return dirty.handle(index);
    }

    ToReplica.Entry dirtyEntry(int index) {
        return grid.entityIn(dirty.slot(index)).entry;
    }

    /** Takes the first entities out of that queue. */
    void markSent(int count) {
        for (int i = 0; i < count; i++) {
            dirtyParts[dirty.handle(i)] = 0;
        }
        dirty.removeFirst(count);
    }

    void sortDirtyByPriority(Vec3 centre, long nowMs) {
        priority.sort(dirty, grid, centre, nowMs);
    }

    /** Estimates the size of what is dirty. It stops counting once it is past {@code enough}. */
    int dirtyBytes(double enough) {
        int bytes = 0;
        for (int i = 0; i < dirty.size() && bytes <= enough; i++) {
            int handle = dirty.handle(i);
            bytes += (isDirty(handle, ARRIVAL) ? ARRIVAL_BYTES : 0)
                    + (isDirty(handle, MOTION)
                            ? RECORD_OVERHEAD_BYTES + dirtyEntry(i).body().length
                            : 0)
                    + (isDirty(handle, STATE) ? RECORD_OVERHEAD_BYTES + unsentState(handle).length : 0)
                    + (isDirty(handle, PEER) ? PEER_BYTES : 0);
        }
        return bytes;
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
