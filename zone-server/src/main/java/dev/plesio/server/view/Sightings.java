package dev.plesio.server.view;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;

/**
 * The entities in one view, each under the handle that the client knows it by. A sighting holds no motion, only the
 * fact that the newest one is owed, so nothing can pile up.
 *
 * <p>Sightings are columns of numbers, not objects: 1,500 players make 7,000 new ones a second, and keeping track of
 * those was most of each pause of the garbage collector.
 */
final class Sightings {
    /** The bits for what a client may be owed of an entity. */
    static final int ARRIVAL = 1;

    static final int MOTION = 2;
    static final int STATE = 4;
    static final int PEER = 8;

    /** The version of an entity's state that a client has before any. */
    private static final long NO_VERSION = -1;

    private final Grid grid;
    private final IntArrayList slots = new IntArrayList();
    private final IntArrayList placesAmongViewers = new IntArrayList();
    private final LongArrayList owedSinceMs = new LongArrayList();
    private final IntArrayList owedParts = new IntArrayList();
    private final LongArrayList stateVersions = new LongArrayList();
    private final IntArrayList freeHandles = new IntArrayList();

    Sightings(Grid grid) {
        this.grid = grid;
    }

    /** Each handle's slot in the grid, or {@link Grid#NONE} if its sighting has ended. */
    IntArrayList slots() {
        return slots;
    }

    boolean hasEnded(int handle) {
        return slots.getInt(handle) == Grid.NONE;
    }

    Mirrored entity(int handle) {
        return grid.entityIn(slots.getInt(handle));
    }

    /** Begins a sighting that is owed nothing yet, and returns its handle. */
    int begin(Mirrored entity, View viewer) {
        int handle = freeHandles.isEmpty() ? newHandle() : freeHandles.popInt();
        slots.set(handle, entity.slot);
        placesAmongViewers.set(handle, entity.addViewer(viewer, handle));
        stateVersions.set(handle, NO_VERSION);
        settle(handle);
        return handle;
    }

    /** The handle stays taken until it is {@linkplain #free freed}. */
    void end(int handle) {
        entity(handle).removeViewer(placesAmongViewers.getInt(handle));
        slots.set(handle, Grid.NONE);
    }

    void free(int handle) {
        freeHandles.add(handle);
    }

    void setPlaceAmongViewers(int handle, int place) {
        placesAmongViewers.set(handle, place);
    }

    long owedSinceMs(int handle) {
        return owedSinceMs.getLong(handle);
    }

    boolean isOwed(int handle, int part) {
        return (owedParts.getInt(handle) & part) != 0;
    }

    /** Returns whether nothing was owed before. */
    boolean owe(int handle, int parts, long sinceMs) {
        boolean first = owedParts.set(handle, owedParts.getInt(handle) | parts) == 0;
        if (first) {
            owedSinceMs.set(handle, sinceMs);
        }
        return first;
    }

    /** The fields of the entity's state that are newer than those last sent. */
    byte[] stateOwed(int handle) {
        return entity(handle).state.since(stateVersions.getLong(handle));
    }

    void stateSent(int handle) {
        stateVersions.set(handle, entity(handle).state.newest());
    }

    void settle(int handle) {
        owedParts.set(handle, 0);
    }

    private int newHandle() {
        slots.add(Grid.NONE);
        placesAmongViewers.add(0);
        owedSinceMs.add(0);
        owedParts.add(0);
        stateVersions.add(NO_VERSION);
        return slots.size() - 1;
    }
}
