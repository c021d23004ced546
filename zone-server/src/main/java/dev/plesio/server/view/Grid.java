package dev.plesio.server.view;

import dev.plesio.protocol.terrain.Vec3;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where a mirror's entities are, in square cells. Each view looks at some two hundred neighbours five times a second.
 * Done on objects, that was nearly half of a gateway's own work; so each entity has a slot in a few flat arrays, which
 * stay in the processor's cache.
 */
final class Grid {
    static final int NONE = -1;

    private final double cellM;
    private final Long2IntMap firstInCell = new Long2IntOpenHashMap();
    private final List<@Nullable Mirrored> entities = new ArrayList<>();
    private final IntArrayList freeSlots = new IntArrayList();
    private double[] xs = {};
    private double[] ys = {};
    private int[] nextInCell = {};
    private long[] skippedBy = {};
    private long searches;

    Grid(double cellM) {
        this.cellM = cellM;
        firstInCell.defaultReturnValue(NONE);
    }

    /** Gives an entity its slot. It is nowhere until it is placed. */
    void add(Mirrored entity) {
        entity.slot = freeSlots.isEmpty() ? newSlot() : freeSlots.popInt();
        entities.set(entity.slot, entity);
        xs[entity.slot] = Double.NaN;
    }

    void remove(Mirrored entity) {
        entities.set(entity.slot, null);
        xs[entity.slot] = Double.NaN;
        freeSlots.add(entity.slot);
    }

    Mirrored entityIn(int slot) {
        return Objects.requireNonNull(entities.get(slot));
    }

    /** Empties the cells, so that each entity can be placed once more. */
    void emptyCells() {
        firstInCell.clear();
    }

    /** Notes where an entity is, without putting it into a cell. */
    void locate(int slot, Vec3 position) {
        xs[slot] = position.x();
        ys[slot] = position.y();
    }

    void place(int slot, Vec3 position) {
        locate(slot, position);
        nextInCell[slot] = firstInCell.put(key(indexAt(position.x()), indexAt(position.y())), slot);
    }

    double distanceSquared(int slot, Vec3 point) {
        double dx = xs[slot] - point.x();
        double dy = ys[slot] - point.y();
        return dx * dx + dy * dy;
    }

    /** Finds the entities within a radius, other than those in the given slots. */
    void forEachWithin(Vec3 centre, double radiusM, IntArrayList except, Consumer<Mirrored> action) {
        long search = ++searches;
        for (int i = 0; i < except.size(); i++) {
            if (except.getInt(i) != NONE) {
                skippedBy[except.getInt(i)] = search;
            }
        }
        for (int row = indexAt(centre.y() - radiusM); row <= indexAt(centre.y() + radiusM); row++) {
            for (int column = indexAt(centre.x() - radiusM); column <= indexAt(centre.x() + radiusM); column++) {
                for (int slot = firstInCell.get(key(column, row)); slot != NONE; slot = nextInCell[slot]) {
                    if (skippedBy[slot] != search && distanceSquared(slot, centre) <= radiusM * radiusM) {
                        action.accept(entityIn(slot));
                    }
                }
            }
        }
    }

    private int newSlot() {
        int slot = entities.size();
        entities.add(null);
        if (slot == xs.length) {
            int capacity = 2 * slot + 16;
            xs = Arrays.copyOf(xs, capacity);
            ys = Arrays.copyOf(ys, capacity);
            nextInCell = Arrays.copyOf(nextInCell, capacity);
            skippedBy = Arrays.copyOf(skippedBy, capacity);
        }
        return slot;
    }

    private int indexAt(double metres) {
        return (int) Math.floor(metres / cellM);
    }

    private static long key(int column, int row) {
        return (long) column << 32 | Integer.toUnsignedLong(row);
    }
}
