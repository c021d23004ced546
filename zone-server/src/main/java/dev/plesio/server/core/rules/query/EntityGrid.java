package dev.plesio.server.core.rules.query;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.runtime.Schedule;
import dev.plesio.server.core.runtime.StateMachine;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A loose uniform grid of moving entities. Each is filed at a recent position, and is filed again by the first search
 * after it can have got {@link #SLACK_M} away from that. So a search looks that much further, and an entity that
 * stands still costs nothing. The cells at the edge also hold whatever lies beyond it.
 */
final class EntityGrid {
    static final int ANY_KIND = -1;

    private static final double SLACK_M = 2;
    private static final double MIN_CELL_M = 8;
    private static final int MAX_SIDE = 64;

    /** Where one entity is filed. */
    static final class Entry extends Schedule.Item {
        private final EntityHistory history;
        private @Nullable Cell cell;
        private int index;

        private Entry(EntityHistory history) {
            this.history = history;
        }
    }

    /** Keeps its entities' positions and kinds in arrays, so that a search rejects most without reading them. */
    private static final class Cell {
        Entry[] entries = new Entry[2];
        double[] xs = new double[2];
        double[] ys = new double[2];
        long[] kindBits = new long[2];
        /** The time at which each position is exact. Searches at that time need no slack for it. */
        long[] exactMs = new long[2];

        int size;

        void add(Entry entry) {
            if (size == entries.length) {
                entries = Arrays.copyOf(entries, 2 * size);
                xs = Arrays.copyOf(xs, 2 * size);
                ys = Arrays.copyOf(ys, 2 * size);
                kindBits = Arrays.copyOf(kindBits, 2 * size);
                exactMs = Arrays.copyOf(exactMs, 2 * size);
            }
            entry.cell = this;
            entry.index = size;
            entries[size++] = entry;
        }

        void setPosition(int index, Vec3 position, long timeMs) {
            xs[index] = position.x();
            ys[index] = position.y();
            exactMs[index] = timeMs;
        }

        void remove(int index) {
            size--;
            entries[index] = entries[size];
            entries[index].index = index;
            xs[index] = xs[size];
            ys[index] = ys[size];
            kindBits[index] = kindBits[size];
            exactMs[index] = exactMs[size];
            Arrays.fill(entries, size, size + 1, null);
        }
    }

    private final Bounds area;
    private final int side;
    private final double cellsPerM;
    private final @Nullable Cell[] cells;

    /** The bits of the kinds in each cell. A kind that has left keeps its bit until the cell is next searched. */
    private final long[] kindBitsByCell;

    private final Schedule<Entry> refilings = new Schedule<>();

    /** @param area the square that most entities are in */
    EntityGrid(Bounds area) {
        double widthM = area.maxX() - area.minX();
        this.area = area;
        this.side = (int) Math.max(1, Math.min(MAX_SIDE, widthM / MIN_CELL_M));
        this.cellsPerM = side / widthM;
        this.cells = new Cell[side * side];
        this.kindBitsByCell = new long[side * side];
    }

    /** Adds an entity, or takes its new motion or kind. */
    void put(EntityHistory history) {
        if (history.gridEntry == null) {
            history.gridEntry = new Entry(history);
        }
        Motion motion = history.ghost.motion();
        file(history.gridEntry, history.start(), history.staysWithinUntil(SLACK_M, motion.timeMs()));
    }

    void remove(EntityHistory history) {
        Entry entry = history.gridEntry;
        if (entry != null && entry.cell != null) {
            entry.cell.remove(entry.index);
            refilings.remove(entry);
            history.gridEntry = null;
        }
    }

    /** Visits every entity of a kind that is in a box, and some others. The time must never go back. */
    void search(int kind, Bounds box, long nowMs, Consumer<EntityHistory> visitor) {
        if (refilings.dueMs() <= nowMs) {
            refilings.forEachDue(nowMs, entry -> refile(entry, nowMs));
        }
        long wanted = kind == ANY_KIND ? -1 : bitOf(kind);
        int firstColumn = indexAt(box.minX() - SLACK_M - area.minX());
        int lastColumn = indexAt(box.maxX() + SLACK_M - area.minX());
        int lastRow = indexAt(box.maxY() + SLACK_M - area.minY());
        for (int row = indexAt(box.minY() - SLACK_M - area.minY()); row <= lastRow; row++) {
            for (int at = row * side + firstColumn; at <= row * side + lastColumn; at++) {
                Cell cell = (kindBitsByCell[at] & wanted) == 0 ? null : cells[at];
                if (cell != null) {
                    kindBitsByCell[at] = search(cell, wanted, box, nowMs, visitor);
                }
            }
        }
    }

    /** Returns the bits of the kinds that the cell has. */
    private static long search(Cell cell, long wanted, Bounds box, long nowMs, Consumer<EntityHistory> visitor) {
        long present = 0;
        for (int i = 0; i < cell.size; i++) {
            present |= cell.kindBits[i];
            if ((cell.kindBits[i] & wanted) == 0) {
                continue;
            }
            if (cell.exactMs[i] != nowMs && box.contains(cell.xs[i], cell.ys[i], SLACK_M)) {
                cell.setPosition(i, cell.entries[i].history.positionAt(nowMs), nowMs);
            }
            if (box.contains(cell.xs[i], cell.ys[i], 0)) {
                visitor.accept(cell.entries[i].history);
            }
        }
        return present;
    }

    private void refile(Entry entry, long nowMs) {
        EntityHistory history = entry.history;
        boolean stopped = history.restsAt(nowMs);
        file(entry, history.positionAt(nowMs), stopped ? StateMachine.NEVER : history.staysWithinUntil(SLACK_M, nowMs));
    }

    private void file(Entry entry, Vec3 position, long untilMs) {
        int at = indexAt(position.y() - area.minY()) * side + indexAt(position.x() - area.minX());
        Cell cell = cells[at];
        if (cell == null) {
            cell = new Cell();
            cells[at] = cell;
        }
        if (entry.cell != cell) {
            if (entry.cell != null) {
                entry.cell.remove(entry.index);
            }
            cell.add(entry);
        }
        cell.setPosition(entry.index, position, StateMachine.NEVER);
        cell.kindBits[entry.index] = bitOf(entry.history.kind);
        kindBitsByCell[at] |= cell.kindBits[entry.index];
        refilings.set(entry, untilMs);
    }

    private int indexAt(double offsetM) {
        return Math.max(0, Math.min(side - 1, (int) (offsetM * cellsPerM)));
    }

    /** Beyond 64 kinds, several share a bit. */
    private static long bitOf(int kind) {
        return 1L << (kind % Long.SIZE);
    }
}
