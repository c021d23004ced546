package dev.plesio.server.core.interest;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;

/**
 * The entities in one view, each under the handle that the client knows it by. A sighting holds no motion, only the
 * fact that the newest one is owed, so nothing can pile up.
 *
 * <p>Sightings are columns of numbers, not objects: 1,500 players make 7,000 new ones a second, and keeping track of
 * those was most of each pause of the garbage collector. A move reaches only the narrowest column.
 */
final class InterestSet {
    /** The bits for what a client may be owed of an entity. */
    static final int ARRIVAL = 1;

    static final int MOTION = 2;
    static final int STATE = 4;
    static final int PEER = 8;

    /** The version of an entity's state that a client has before any. */
    private static final long NO_VERSION = -1;

    final DirtyList dirty = new DirtyList();

    private final SpatialGrid grid;
    private final IntArrayList freeHandles = new IntArrayList();
    private int handles;
    private int[] slots = {};
    private int[] placesAmongViewers = {};
    private byte[] pendingParts = {};

    /** Only as long as the last handle that has been sent any state. */
    private long[] stateVersions = {};

    InterestSet(SpatialGrid grid) {
        this.grid = grid;
    }

    /** All handles are below this. */
    int handles() {
        return handles;
    }

    /** Its entity's slot in the grid, or {@link SpatialGrid#NONE} if the sighting has ended. */
    int slot(int handle) {
        return slots[handle];
    }

    boolean hasEnded(int handle) {
        return slots[handle] == SpatialGrid.NONE;
    }

    ReplicatedEntity entity(int handle) {
        return grid.entityIn(slots[handle]);
    }

    /** Begins a sighting that is owed nothing yet, and returns its handle. */
    int begin(ReplicatedEntity entity, int viewer) {
        int handle = freeHandles.isEmpty() ? newHandle() : freeHandles.popInt();
        slots[handle] = entity.slot;
        placesAmongViewers[handle] = entity.addViewer(viewer, handle);
        if (handle < stateVersions.length) {
            stateVersions[handle] = NO_VERSION;
        }
        settle(handle);
        return handle;
    }

    /** The handle stays taken until it is {@linkplain #free freed}. */
    void end(int handle) {
        entity(handle).removeViewer(placesAmongViewers[handle]);
        slots[handle] = SpatialGrid.NONE;
    }

    void free(int handle) {
        freeHandles.add(handle);
    }

    void setPlaceAmongViewers(int handle, int place) {
        placesAmongViewers[handle] = place;
    }

    boolean isPending(int handle, int part) {
        return (pendingParts[handle] & part) != 0;
    }

    /** Returns whether nothing was owed before. The caller has the slot at hand, which spares a look into its column. */
    boolean owe(int handle, int slot, int parts, long sinceMs) {
        boolean first = pendingParts[handle] == 0;
        pendingParts[handle] = (byte) (pendingParts[handle] | parts);
        if (first) {
            dirty.add(handle, slot, sinceMs);
        }
        return first;
    }

    /** The fields of the entity's state that are newer than those last sent. */
    byte[] statePending(int handle) {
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

    void settle(int handle) {
        pendingParts[handle] = 0;
    }

    private int newHandle() {
        if (handles == slots.length) {
            int capacity = handles + handles / 2 + 16;
            slots = Arrays.copyOf(slots, capacity);
            placesAmongViewers = Arrays.copyOf(placesAmongViewers, capacity);
            pendingParts = Arrays.copyOf(pendingParts, capacity);
        }
        return handles++;
    }
}
