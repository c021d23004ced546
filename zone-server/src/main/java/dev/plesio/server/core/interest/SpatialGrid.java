package dev.plesio.server.core.interest;

import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;

/** A spatial index of a replica's entities: the slots in each square cell. */
final class SpatialGrid {
    /** Its slots, with a copy of their positions in the same order, so that a search reads memory in sequence. */
    private static final class Cell {
        final IntArrayList slots = new IntArrayList();
        final DoubleArrayList positions = new DoubleArrayList();
    }

    private final double cellM;
    private final EntitySlots slots;
    private final Long2ObjectMap<Cell> cells = new Long2ObjectOpenHashMap<>();
    private final DistanceSorter sorter;
    private final IntArrayList found = new IntArrayList();
    private long placedAtMs;

    SpatialGrid(double cellM, EntitySlots slots) {
        this.cellM = cellM;
        this.slots = slots;
        this.sorter = new DistanceSorter(slots);
    }

    /** The time of the positions in the grid. */
    long placedAtMs() {
        return placedAtMs;
    }

    /** Empties the cells, before all entities are placed again as they are at this time. */
    void clear(long nowMs) {
        placedAtMs = nowMs;
        cells.values().removeIf(cell -> cell.slots.isEmpty());
        for (Cell cell : cells.values()) {
            cell.slots.clear();
            cell.positions.clear();
        }
    }

    /** Puts a slot into the cell of its present position. */
    void place(int slot) {
        Cell cell = cells.computeIfAbsent(key(indexAt(slots.x(slot)), indexAt(slots.y(slot))), unused -> new Cell());
        cell.slots.add(slot);
        cell.positions.add(slots.x(slot));
        cell.positions.add(slots.y(slot));
    }

    /** The slots within a radius. The caller may change the list, and the next search reuses it. */
    IntArrayList findWithin(double x, double y, double radiusM) {
        found.clear();
        for (int row = indexAt(y - radiusM); row <= indexAt(y + radiusM); row++) {
            for (int column = indexAt(x - radiusM); column <= indexAt(x + radiusM); column++) {
                Cell cell = cells.get(key(column, row));
                if (cell != null) {
                    addWithin(cell, x, y, radiusM, found);
                }
            }
        }
        return found;
    }

    void sortNearestFirst(IntArrayList list, double x, double y) {
        sorter.sort(list, x, y);
    }

    /** Writes every slot, and keeps those that pass. A branch on the distance would be mispredicted all the time. */
    private static void addWithin(Cell cell, double x, double y, double radiusM, IntArrayList found) {
        int kept = found.size();
        found.size(kept + cell.slots.size());
        int[] out = found.elements();
        int[] candidates = cell.slots.elements();
        double[] positions = cell.positions.elements();
        for (int i = 0; i < cell.slots.size(); i++) {
            double dx = positions[2 * i] - x;
            double dy = positions[2 * i + 1] - y;
            out[kept] = candidates[i];
            double excess = radiusM * radiusM - dx * dx - dy * dy;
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
