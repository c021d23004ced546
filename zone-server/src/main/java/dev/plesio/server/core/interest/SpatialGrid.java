package dev.plesio.server.core.interest;

import dev.plesio.protocol.terrain.Vec3;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A spatial index of a replica's entities, in square cells. Each view checks some two hundred neighbours five times a
 * second, which took nearly half of a gateway's own work when done on objects. So each entity has a slot in a few flat
 * arrays, which stay in the processor's cache.
 */
final class SpatialGrid {
    static final int NONE = -1;

    private final double cellM;
    private final Long2ObjectMap<IntArrayList> cells = new Long2ObjectOpenHashMap<>();
    private final IntArrayList freeSlots = new IntArrayList();
    private @Nullable ReplicatedEntity[] entities = {};
    private int slots;

    /** The x and the y of each slot, side by side. */
    private double[] positions = {};

    /** For each slot, the number of the last search that skipped it. */
    private int[] skippedBy = {};

    private int search;

    SpatialGrid(double cellM) {
        this.cellM = cellM;
    }

    /** Gives an entity its slot. No search finds it until it is {@linkplain #place placed}. */
    void add(ReplicatedEntity entity) {
        entity.slot = freeSlots.isEmpty() ? newSlot() : freeSlots.popInt();
        entities[entity.slot] = entity;
        positions[2 * entity.slot] = Double.NaN;
    }

    void remove(ReplicatedEntity entity) {
        entities[entity.slot] = null;
        positions[2 * entity.slot] = Double.NaN;
        freeSlots.add(entity.slot);
    }

    ReplicatedEntity entityIn(int slot) {
        return Objects.requireNonNull(entities[slot]);
    }

    /** Empties the cells, before all entities are placed again. */
    void emptyCells() {
        cells.values().removeIf(IntArrayList::isEmpty);
        cells.values().forEach(IntArrayList::clear);
    }

    /** Sets an entity's position without putting it into a cell. */
    void locate(int slot, Vec3 position) {
        positions[2 * slot] = position.x();
        positions[2 * slot + 1] = position.y();
    }

    void place(int slot, Vec3 position) {
        locate(slot, position);
        cells.computeIfAbsent(key(indexAt(position.x()), indexAt(position.y())), unused -> new IntArrayList())
                .add(slot);
    }

    double distanceSquared(int slot, double x, double y) {
        double dx = positions[2 * slot] - x;
        double dy = positions[2 * slot + 1] - y;
        return dx * dx + dy * dy;
    }

    /** Begins a search in which no slot is skipped yet. */
    void beginSearch() {
        if (++search == 0) {
            Arrays.fill(skippedBy, 0);
            search = 1;
        }
    }

    void skip(int slot) {
        skippedBy[slot] = search;
    }

    /** Finds the entities within a radius that this search does not skip. */
    void forEachWithin(double x, double y, double radiusM, Consumer<ReplicatedEntity> action) {
        for (int row = indexAt(y - radiusM); row <= indexAt(y + radiusM); row++) {
            for (int column = indexAt(x - radiusM); column <= indexAt(x + radiusM); column++) {
                IntArrayList cell = cells.get(key(column, row));
                if (cell != null) {
                    forEachIn(cell, x, y, radiusM, action);
                }
            }
        }
    }

    /**
     * Nearly every slot fails one of the two tests, but which one is random. {@code &} makes them one predictable
     * branch.
     */
    @SuppressWarnings("ShortCircuitBoolean")
    private void forEachIn(IntArrayList cell, double x, double y, double radiusM, Consumer<ReplicatedEntity> action) {
        int[] members = cell.elements();
        for (int i = 0, size = cell.size(); i < size; i++) {
            int slot = members[i];
            if (skippedBy[slot] != search & distanceSquared(slot, x, y) <= radiusM * radiusM) {
                action.accept(entityIn(slot));
            }
        }
    }

    private int newSlot() {
        if (slots == entities.length) {
            int capacity = 2 * slots + 16;
            entities = Arrays.copyOf(entities, capacity);
            positions = Arrays.copyOf(positions, 2 * capacity);
            skippedBy = Arrays.copyOf(skippedBy, capacity);
        }
        return slots++;
    }

    private int indexAt(double metres) {
        return (int) Math.floor(metres / cellM);
    }

    private static long key(int column, int row) {
        return (long) column << 32 | Integer.toUnsignedLong(row);
    }
}
