package dev.plesio.server.core.interest.solids;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.messages.LocalEvent;
import dev.plesio.server.core.messages.SolidEntry;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectRBTreeMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The solid entities whose positions are in one square of the ground, and who watches them. */
final class SolidCell {
    static final int SIZE_M = 16;
    static final SolidEntry[] NO_ENTRIES = {};

    /** Is told what happens in a cell. */
    interface Watcher {
        void changed(long sinceMs);

        void emitted(LocalEvent event);
    }

    private final int column;
    private final int row;
    private final Long2ObjectMap<SolidEntry> byId = new Long2ObjectRBTreeMap<>();
    private final List<Watcher> watchers = new ArrayList<>(1);
    private SolidEntry @Nullable [] entries;

    SolidCell(int column, int row) {
        this.column = column;
        this.row = row;
    }

    static int indexAt(double metres) {
        return (int) Math.floor(metres / SIZE_M);
    }

    static long keyOf(int column, int row) {
        return (long) column << Integer.SIZE | Integer.toUnsignedLong(row);
    }

    static double distanceM(int column, int row, Vec3 from) {
        double dx = Math.abs(from.x() - (column + 0.5) * SIZE_M) - SIZE_M / 2.0;
        double dy = Math.abs(from.y() - (row + 0.5) * SIZE_M) - SIZE_M / 2.0;
        return Vec3.of(Math.max(0, dx), Math.max(0, dy)).groundLength();
    }

    long key() {
        return keyOf(column, row);
    }

    double distanceM(Vec3 from) {
        return distanceM(column, row, from);
    }

    /** In order of their ids. The array is never modified, so a view keeps it as its record of what it has sent. */
    SolidEntry[] entries() {
        if (entries == null) {
            entries = byId.values().toArray(NO_ENTRIES);
        }
        return entries;
    }

    /** Adds or replaces an entity, unless it looks the same. */
    void put(SolidEntry entry) {
        SolidEntry old = byId.get(entry.id());
        if (old == null || !Arrays.equals(old.frame(), entry.frame())) {
            byId.put(entry.id(), entry);
            changed(entry.changedMs());
        }
    }

    void remove(long id, long nowMs) {
        if (byId.remove(id) != null) {
            changed(nowMs);
        }
    }

    void emit(LocalEvent event) {
        watchers.forEach(watcher -> watcher.emitted(event));
    }

    void watch(Watcher watcher) {
        watchers.add(watcher);
    }

    void unwatch(Watcher watcher) {
        watchers.remove(watcher);
    }

    boolean isUnused() {
        return byId.isEmpty() && watchers.isEmpty();
    }

    private void changed(long sinceMs) {
        entries = null;
        watchers.forEach(watcher -> watcher.changed(sinceMs));
    }
}
