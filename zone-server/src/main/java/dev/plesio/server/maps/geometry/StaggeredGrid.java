package dev.plesio.server.maps.geometry;

import dev.plesio.server.maps.tiled.Element;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;

/**
 * The hexagons or diamonds of a map that shifts every other row by half a tile, in the pixels of Tiled's drawing. The
 * fields are described for rows; a map that shifts its columns is the same with x and y swapped.
 *
 * @param half half the distance between two tiles of a row
 * @param tip how far a tile's tip reaches between the tiles of the next row
 * @param side the edge that two tiles of a row share, which is 0 for diamonds
 */
public record StaggeredGrid(boolean shiftsColumns, int shiftedParity, double half, double tip, double side) {
    public record Cell(long x, long y) {}

    /** Tiled halves sizes in whole pixels, so an odd size loses one. */
    static StaggeredGrid of(Element map, long side) {
        boolean shiftsColumns = map.text("staggeraxis").equals("x");
        long along = map.integer(shiftsColumns ? "tileheight" : "tilewidth");
        long across = map.integer(shiftsColumns ? "tilewidth" : "tileheight");
        if (along < 2 || across < 2 || side < 0 || side > across) {
            throw map.refuse("tilewidth and tileheight must be at least 2, and hexsidelength from 0 to " + across);
        }
        return new StaggeredGrid(
                shiftsColumns,
                map.text("staggerindex").equals("even") ? 0 : 1,
                (double) (along >> 1),
                (double) ((across - side) >> 1),
                (double) side);
    }

    double tileWidth() {
        return shiftsColumns ? 2 * tip + side : 2 * half;
    }

    double tileHeight() {
        return shiftsColumns ? 2 * half : 2 * tip + side;
    }

    Point2D centre(long x, long y) {
        long row = shiftsColumns ? x : y;
        double along = (double) (shiftsColumns ? y : x) * 2 * half + shift(row) + half;
        double across = (double) row * (tip + side) + tip + side / 2;
        return point(along, across);
    }

    /** The point at these distances along the rows and across them. */
    Point2D point(double along, double across) {
        return shiftsColumns ? new Point2D.Double(across, along) : new Point2D.Double(along, across);
    }

    Cell cellAt(double x, double y) {
        double along = shiftsColumns ? y : x;
        double across = shiftsColumns ? x : y;
        long row = (long) Math.floor(across / (tip + side));
        long column = columnAt(along, row);
        double fromMiddle = Math.abs(along - shift(row) - (double) column * 2 * half - half);
        if ((across - (double) row * (tip + side)) * half < fromMiddle * tip) {
            row--;
            column = columnAt(along, row);
        }
        return shiftsColumns ? new Cell(row, column) : new Cell(column, row);
    }

    /** The box around some tiles. */
    Rectangle2D bounds(TileArea tiles) {
        Rectangle2D bounds = bounds(tiles.minX(), tiles.minY());
        // Two at each corner, since either may be the shifted one.
        for (int inward = 0; inward < 2; inward++) {
            long dx = shiftsColumns ? Math.min(inward, tiles.width() - 1) : 0;
            long dy = shiftsColumns ? 0 : Math.min(inward, tiles.height() - 1);
            bounds.add(bounds(tiles.minX() + dx, tiles.minY() + dy));
            bounds.add(bounds(tiles.endX() - 1 - dx, tiles.endY() - 1 - dy));
        }
        return bounds;
    }

    private Rectangle2D bounds(long x, long y) {
        Point2D centre = centre(x, y);
        return new Rectangle2D.Double(
                centre.getX() - tileWidth() / 2, centre.getY() - tileHeight() / 2, tileWidth(), tileHeight());
    }

    /** A range of tiles that is sure to cover a box. */
    TileArea tilesUnder(Rectangle2D box) {
        Point2D step = point(2 * half, tip + side);
        TileArea under = TileArea.under(box, step.getX(), step.getY());
        return new TileArea(under.minX() - 1, under.minY() - 1, under.endX(), under.endY());
    }

    private long columnAt(double along, long row) {
        return (long) Math.floor((along - shift(row)) / (2 * half));
    }

    private double shift(long row) {
        return (row & 1) == shiftedParity ? half : 0;
    }
}
