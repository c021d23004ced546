package dev.plesio.protocol.terrain;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * A spatial index of {@link Solid}s: a uniform grid in which each is listed in every cell that it touches. It is
 * immutable, and a change costs the same however many there are, since the new index shares all other cells with the old.
 */
public final class Solids {
    public static final Solids NONE = new Solids(CellTrie.EMPTY, 0, new Box(0, 0, 0, 0, 0, 0), Long.MAX_VALUE);

    private static final int CELL_CM = 400;

    private final CellTrie cells;
    private final int size;

    /** Around all that have been added, so that a long ray or a large area visits no cells beyond them. */
    private final Box bounds;

    private final long untilMs;

    private Solids(CellTrie cells, int size, Box bounds, long untilMs) {
        this.cells = cells;
        this.size = size;
        this.bounds = bounds;
        this.untilMs = untilMs;
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    /** These and one more, which must not be among them. */
    public Solids plus(Solid solid) {
        CellTrie changed = change(solid.box(), cell -> {
            Solid[] more = cell.toArray(new Solid[cell.size() + 1]);
            more[cell.size()] = solid;
            return List.of(more);
        });
        return new Solids(changed, size + 1, isEmpty() ? solid.box() : bounds.union(solid.box()), untilMs);
    }

    /** These without one of them. */
    public Solids minus(Solid solid) {
        CellTrie changed = change(solid.box(), cell -> {
            List<Solid> fewer = new ArrayList<>(cell);
            fewer.removeIf(other -> other.id() == solid.id());
            return List.copyOf(fewer);
        });
        return new Solids(changed, size - 1, bounds, untilMs);
    }

    /** The same solids, of which only those block that did so at this world time already. */
    public Solids asOf(long timeMs) {
        return new Solids(cells, size, bounds, timeMs);
    }

    /** Those that overlap an area, open or not. */
    public List<Solid> in(Box area) {
        List<Solid> found = new ArrayList<>();
        anyIn(area, solid -> {
            found.add(solid);
            return false;
        });
        return found;
    }

    /** Those that overlap an area and block. */
    public List<Solid> blockingIn(Box area) {
        List<Solid> found = in(area);
        found.removeIf(solid -> !blocks(solid));
        return found;
    }

    /** Whether any that overlaps an area blocks. */
    public boolean block(Box area) {
        return anyIn(area, this::blocks);
    }

    /** These without those that block an area. A mover can so leave a box that has appeared on it. */
    public Solids without(Box area) {
        Solids rest = this;
        for (Solid solid : blockingIn(area)) {
            rest = rest.minus(solid);
        }
        return rest;
    }

    /** The fraction of a line at which it first enters the footprint of one that blocks, or infinity. */
    public double firstHit(Vec3 from, Vec3 to) {
        double first = Double.POSITIVE_INFINITY;
        double start = isEmpty() ? first : bounds.entry(from, to);
        double end = Math.max(start, 1 - bounds.entry(to, from));
        double step = Math.min(1, CELL_CM / 100.0 / from.groundDistanceTo(to));
        for (; start <= 1 && start <= end + step && start < first; start += step) {
            Box piece = Box.around(from.towards(to, start), from.towards(to, Math.min(1, start + step)), 0.01);
            for (Solid solid : blockingIn(piece)) {
                first = Math.min(first, solid.box().entry(from, to));
            }
        }
        return first;
    }

    private boolean blocks(Solid solid) {
        return !solid.open() && solid.sinceMs() <= untilMs;
    }

    /** Tests each solid once: in the cell where its overlap with the area begins. */
    private boolean anyIn(Box area, Predicate<Solid> test) {
        if (isEmpty() || !bounds.overlaps(area)) {
            return false;
        }
        int firstColumn = cellAt(Math.max(area.minX(), bounds.minX()));
        int lastColumn = cellAt(Math.min(area.maxX(), bounds.maxX()) - 1);
        int firstRow = cellAt(Math.max(area.minY(), bounds.minY()));
        int lastRow = cellAt(Math.min(area.maxY(), bounds.maxY()) - 1);
        for (int row = firstRow; row <= lastRow; row++) {
            for (int column = firstColumn; column <= lastColumn; column++) {
                List<Solid> cell = cells.get(column, row);
                for (int i = 0; i < cell.size(); i++) {
                    Box box = cell.get(i).box();
                    if (box.overlaps(area)
                            && column == Math.max(firstColumn, cellAt(box.minX()))
                            && row == Math.max(firstRow, cellAt(box.minY()))
                            && test.test(cell.get(i))) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private CellTrie change(Box box, UnaryOperator<List<Solid>> edit) {
        CellTrie changed = cells;
        for (int row = cellAt(box.minY()); row <= cellAt(box.maxY() - 1); row++) {
            for (int column = cellAt(box.minX()); column <= cellAt(box.maxX() - 1); column++) {
                changed = changed.with(column, row, edit.apply(changed.get(column, row)));
            }
        }
        return changed;
    }

    private static int cellAt(int centimetres) {
        return Math.floorDiv(centimetres, CELL_CM);
    }
}
