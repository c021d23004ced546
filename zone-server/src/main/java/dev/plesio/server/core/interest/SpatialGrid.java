package dev.plesio.server.core.interest;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;

/** A spatial index of a replica's entities: the slots in each square cell. */
final class SpatialGrid {
    private final double cellM;
    private final EntitySlots slots;
    private final Long2ObjectMap<IntArrayList> cells = new Long2ObjectOpenHashMap<>();

    SpatialGrid(double cellM, EntitySlots slots) {
        this.cellM = cellM;
        this.slots = slots;
    }

    /** Empties the cells, before all entities are placed again. */
    void clear() {
        cells.values().removeIf(IntArrayList::isEmpty);
        cells.values().forEach(IntArrayList::clear);
    }

    /** Puts a slot into the cell of its present position. */
    void place(int slot) {
        cells.computeIfAbsent(key(indexAt(slots.x(slot)), indexAt(slots.y(slot))), unused -> new IntArrayList())
                .add(slot);
    }

    /** Replaces the contents of {@code found} with the slots within a radius. */
    void findWithin(double x, double y, double radiusM, IntArrayList found) {
        found.clear();
        for (int row = indexAt(y - radiusM); row <= indexAt(y + radiusM); row++) {
            for (int column = indexAt(x - radiusM); column <= indexAt(x + radiusM); column++) {
                IntArrayList cell = cells.get(key(column, row));
                if (cell != null) {
                    addWithin(cell, x, y, radiusM, found);
                }
            }
        }
    }

    /** Writes every slot, and keeps those that pass. A branch on the distance would be mispredicted all the time. */
    private void addWithin(IntArrayList cell, double x, double y, double radiusM, IntArrayList found) {
        int kept = found.size();
        found.addElements(kept, cell.elements(), 0, cell.size());
        int[] candidates = found.elements();
        for (int i = kept, end = found.size(); i < end; i++) {
            int slot = candidates[i];
            candidates[kept] = slot;
            double excess = radiusM * radiusM - slots.distanceSquared(slot, x, y);
            kept += (int) (~Double.doubleToRawLongBits(excess) >>> 63);
        }
        found.size(kept);
    }

    private int indexAt(double metres) {
        return (int) Math.floor(metres / cellM);
    }

    private static long key(int column, int row) {
        return (long) column << 32 | Integer.toUnsignedLong(row);
    }
}
