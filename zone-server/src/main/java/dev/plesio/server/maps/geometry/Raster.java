package dev.plesio.server.maps.geometry;

import dev.plesio.server.maps.input.Limit;
import dev.plesio.server.maps.input.MapLimits;
import dev.plesio.server.maps.tiled.Element;
import java.awt.geom.AffineTransform;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.util.BitSet;

/**
 * Rasterises shapes, given in a map's pixels, onto the terrain's square cells.
 *
 * @param blocked one bit for each cell of the area, which drawing sets
 */
public record Raster(TileArea area, double cellWidth, double cellHeight, MapLimits limits, BitSet blocked) {
    /** What it costs to sort one more crossing of a jagged outline. */
    private static final long SORT_STEPS = 8;

    /** A distance in cells. If a line passes this near to a centre, rounding decides on which side. */
    private static final double ON_CENTRE = 1e-6;

    static final AffineTransform SWAP_AXES = new AffineTransform(0, 1, 1, 0, 0, 0);

    /** Counts steps of drawing against the map's limit. */
    public void spend(long steps, Element source) {
        limits.spend(Limit.FILL_STEPS, steps, source);
    }

    double centreX(long column) {
        return ((double) column + 0.5) * cellWidth;
    }

    double centreY(long row) {
        return ((double) row + 0.5) * cellHeight;
    }

    /** The terrain cells that a box touches. */
    private TileArea cellsUnder(Rectangle2D box) {
        return TileArea.under(box, cellWidth, cellHeight).intersection(area);
    }

    boolean isOpenAt(Point2D point) {
        return isOpen((long) Math.floor(point.getX() / cellWidth), (long) Math.floor(point.getY() / cellHeight));
    }

    /** Blocks a cell. Returns whether it lies within the terrain. */
    boolean block(long column, long row) {
        boolean inside = area.contains(column, row);
        if (inside) {
            blocked.set(area.bit(column, row));
        }
        return inside;
    }

    /** Blocks the cells of one of the terrain's rows, up to but not including a column. Returns whether there were any. */
    boolean blockRow(long row, long firstColumn, long endColumn) {
        long first = Math.max(area.minX(), firstColumn);
        long end = Math.min(area.endX(), endColumn);
        if (first < end) {
            blocked.set(area.bit(first, row), area.bit(end, row));
        }
        return first < end;
    }

    /**
     * Blocks the cells whose centres lie inside the outline, or if it is smaller than a cell, the one that its middle
     * is in. Returns whether there were any.
     */
    public boolean fill(Outline outline, Element source) {
        Rectangle2D bounds = outline.bounds();
        if (isSmall(bounds)) {
            return block((long) Math.floor(bounds.getCenterX() / cellWidth), (long)
                    Math.floor(bounds.getCenterY() / cellHeight));
        }
        TileArea under = cellsUnder(bounds);
        if (under.isEmpty()) {
            return false;
        }
        spend(under.height() * (outline.edges() + under.width() / Long.SIZE), source);
        boolean any = false;
        for (long row = under.minY(); row < under.endY(); row++) {
            double[] crossings = crossings(outline, centreY(row), source);
            for (int i = 0; i + 1 < crossings.length; i += 2) {
                any |= blockRow(
                        row, firstCentreFrom(crossings[i] / cellWidth), firstCentreFrom(crossings[i + 1] / cellWidth));
            }
        }
        return any;
    }

    /**
     * Makes a filled outline impassable where it is too thin to cover a cell's centre. Wherever it passes between the
     * centres of two open neighbours, the cell that it lies in is blocked. Returns whether any was.
     */
    public boolean seal(Outline outline, Element source) {
        Rectangle2D bounds = outline.bounds();
        boolean thick = bounds.getWidth() >= cellWidth && bounds.getHeight() >= cellHeight && outline.isBox();
        if (thick || isSmall(bounds)) {
            return false;
        }
        TileArea under = cellsUnder(bounds);
        boolean inRows = sealLines(outline, under.minY(), under.endY(), false, source);
        return sealLines(outline.transformed(SWAP_AXES), under.minX(), under.endX(), true, source) || inRows;
    }

    private boolean sealLines(Outline outline, long firstLine, long endLine, boolean columns, Element source) {
        spend(Math.max(0, endLine - firstLine) * outline.edges(), source);
        double cellSize = columns ? cellHeight : cellWidth;
        boolean any = false;
        for (long line = firstLine; line < endLine; line++) {
            double[] crossings = crossings(outline, columns ? centreX(line) : centreY(line), source);
            for (int i = 0; i + 1 < crossings.length; i += 2) {
                double from = crossings[i] / cellSize;
                double to = crossings[i + 1] / cellSize;
                long first = firstCentreFrom(from);
                long last = firstCentreFrom(to) - 1;
                long middle = (long) Math.floor((from + to) / 2);
                // If the span has centres in it, they are open only where they lie exactly on the outline.
                boolean passable = Math.abs((from + to) / 2 - (double) middle - 0.5) < ON_CENTRE
                        || (isOpen(line, first, columns) && isOpen(line, last, columns));
                if (passable && isOpen(line, middle, columns)) {
                    any |= columns ? block(line, middle) : block(middle, line);
                }
            }
        }
        return any;
    }

    private double[] crossings(Outline outline, double y, Element source) {
        double[] crossings = outline.crossings(y);
        spend(SORT_STEPS * Math.max(crossings.length - 2, 0), source);
        return crossings;
    }

    private boolean isSmall(Rectangle2D bounds) {
        return bounds.getWidth() < cellWidth && bounds.getHeight() < cellHeight;
    }

    private boolean isOpen(long line, long along, boolean columns) {
        return columns ? isOpen(line, along) : isOpen(along, line);
    }

    private boolean isOpen(long column, long row) {
        return area.contains(column, row) && !blocked.get(area.bit(column, row));
    }

    /** The first cell whose centre is not before a position, which is given in cells. */
    static long firstCentreFrom(double position) {
        return (long) Math.ceil(position - 0.5);
    }
}
