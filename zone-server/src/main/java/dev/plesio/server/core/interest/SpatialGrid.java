package dev.plesio.server.core.interest;

import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Arrays;

/** A spatial index of a replica's entities: the slots in each square cell. Each view radius has its own layer of cells, so a search for what is seen from afar passes over nothing else. */
final class SpatialGrid {
    /** Its slots, with a copy of their positions in the same order, so that a search reads memory in sequence. */
    private static final class Cell {
        final IntArrayList slots = new IntArrayList();
        final DoubleArrayList positions = new DoubleArrayList();
    }

    /** The entities that have one view radius, in cells of about that size. */
    private final class Layer {
        final double radiusM;
        final double cellM;
        final Long2ObjectMap<Cell> cells = new Long2ObjectOpenHashMap<>();

        Layer(double radiusM) {
            this.radiusM = radiusM;
            this.cellM = Math.max(MIN_CELL_M, radiusM);
        }

        void clear() {
            cells.values().removeIf(cell -> cell.slots.isEmpty());
            for (Cell cell : cells.values()) {
                cell.slots.clear();
                cell.positions.clear();
            }
        }

        void place(int slot) {
            Cell cell =
                    cells.computeIfAbsent(key(indexAt(slots.x(slot)), indexAt(slots.y(slot))), unused -> new Cell());
            cell.slots.add(slot);
            cell.positions.add(slots.x(slot));
            cell.positions.add(slots.y(slot));
        }

        void find(double x, double y, double withinM) {
            for (int row = indexAt(y - withinM); row <= indexAt(y + withinM) && !cells.isEmpty(); row++) {
                for (int column = indexAt(x - withinM); column <= indexAt(x + withinM); column++) {
                    Cell cell = cells.get(key(column, row));
                    if (cell != null) {
                        addWithin(cell, x, y, withinM, found);
                    }
                }
            }
        }

        private int indexAt(double metres) {
            return (int) Math.floor(metres / cellM);
        }
    }

    private static final double MIN_CELL_M = 8;

    private final Layer[] layers;
    private final double shortestRadiusM;
    private final EntitySlots slots;
    private final DistanceSorter sorter;
    private final IntArrayList found = new IntArrayList();
    private long placedAtMs;

    SpatialGrid(ViewRadii radii, EntitySlots slots) {
        this.layers = new Layer[radii.layerCount()];
        Arrays.setAll(layers, layer -> new Layer(radii.radiusM(layer)));
        this.shortestRadiusM = radii.shortestM();
        this.slots = slots;
        this.sorter = new DistanceSorter(slots);
    }

    /** The time of the positions in the grid. */
    long placedAtMs() {
        return placedAtMs;
    }

    /** No entity has a shorter view radius than this. */
    double shortestRadiusM() {
        return shortestRadiusM;
    }

    /** Empties the cells, before all entities are placed again as they are at this time. */
    void clear(long nowMs) {
        placedAtMs = nowMs;
        for (Layer layer : layers) {
            layer.clear();
        }
    }

    /** Puts a slot into the cell of its present position. */
    void place(int slot, int layer) {
        layers[layer].place(slot);
    }

    /** The slots that are within their view radius. The caller may change the list, and the next search reuses it. */
    IntArrayList findVisibleFrom(double x, double y) {
        found.clear();
        for (Layer layer : layers) {
            layer.find(x, y, layer.radiusM);
        }
        return found;
    }

    /** The slots within a radius, in the same list. */
    IntArrayList findWithin(double x, double y, double radiusM) {
        found.clear();
        for (Layer layer : layers) {
            layer.find(x, y, radiusM);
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

    private static long key(int column, int row) {
        return (long) column << 32 | Integer.toUnsignedLong(row);
    }
}
