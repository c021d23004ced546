package dev.plesio.server.maps;

import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The blocked tiles of a Tiled map, gathered by the four collision conventions. */
final class Walls {
    /** What it costs to sort one more crossing of a jagged outline. */
    private static final long SORT_STEPS = 8;

    private final TileArea area;
    private final BitSet blocked;
    private final Set<Convention> conventions = EnumSet.noneOf(Convention.class);

    /** Neighbouring cells mostly show the same tile, so the last answer is kept. */
    private int lastGid;

    private boolean lastBlocks;
    private boolean chunkBlocks;

    Walls(TileArea area) {
        this.area = area;
        this.blocked = new BitSet((int) (area.width() * area.height()));
    }

    BitSet blocked() {
        return blocked;
    }

    List<Convention> conventions() {
        return List.copyOf(conventions);
    }

    /** Blocks the cells that their layer or their tile says to, and tells whether there were any. */
    boolean addCells(Chunk chunk, Tilesets tilesets, boolean collisionLayer, boolean firstTileWalkable)
            throws MapException {
        lastGid = 0;
        chunkBlocks = false;
        chunk.forEachCell((x, y, gid) -> {
            if (!area.contains(x, y)) {
                return;
            }
            if (gid != lastGid) {
                lastGid = gid;
                lastBlocks = blocks(
                        tilesets.traits(gid), collisionLayer && !(firstTileWalkable && tilesets.isFirstTile(gid)));
                chunkBlocks |= lastBlocks;
            }
            if (lastBlocks) {
                blocked.set(area.bit(x, y));
            }
        });
        return chunkBlocks;
    }

    /** Blocks the tiles whose centres lie inside the outline. */
    void addObject(Outline outline, Element source, Projection projection, Budget budget) throws MapException {
        TileArea under = projection.tilesUnder(outline.bounds());
        long firstRow = Math.max(under.minY(), area.minY());
        long endRow = Math.min(under.endY(), area.endY());
        long columns = Math.min(under.width(), area.width());
        int lines = projection.shiftsColumns() ? 2 : 1;
        long stepsPerLine = outline.edges() + (lines == 1 ? columns / Long.SIZE : columns);
        budget.spendFillSteps(Math.max(endRow - firstRow, 0) * lines * stepsPerLine, source);
        for (long row = firstRow; row < endRow; row++) {
            for (int parity = 0; parity < lines; parity++) {
                double[] crossings = outline.crossings(projection.centreY(parity, row));
                budget.spendFillSteps(SORT_STEPS * Math.max(crossings.length - 2, 0), source);
                for (int i = 0; i + 1 < crossings.length; i += 2) {
                    long first = columnFrom(crossings[i], row, projection);
                    long end = columnFrom(crossings[i + 1], row, projection);
                    fill(row, first + Math.floorMod(parity - first, lines), end, lines);
                }
            }
        }
    }

    /** The first column whose centre is not left of a pixel, kept within the map. */
    private long columnFrom(double pixelX, long row, Projection projection) {
        long column = (long) Math.ceil((pixelX - projection.centreX(0, row)) / projection.stepX());
        return Math.max(area.minX(), Math.min(area.endX(), column));
    }

    private void fill(long row, long first, long end, int stride) {
        if (first >= end) {
            return;
        }
        conventions.add(Convention.OBJECTS);
        if (stride == 1) {
            blocked.set(area.bit(first, row), area.bit(end, row));
            return;
        }
        for (long column = first; column < end; column += stride) {
            blocked.set(area.bit(column, row));
        }
    }

    private boolean blocks(Tilesets.Traits traits, boolean byLayer) {
        if (byLayer) {
            conventions.add(Convention.LAYER);
        }
        if (traits.collides()) {
            conventions.add(Convention.PROPERTY);
        }
        if (traits.shaped()) {
            conventions.add(Convention.SHAPES);
        }
        return byLayer || traits.collides() || traits.shaped();
    }
}
