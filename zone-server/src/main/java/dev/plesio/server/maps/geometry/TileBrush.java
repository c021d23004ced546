package dev.plesio.server.maps.geometry;

import dev.plesio.server.maps.tiled.Element;
import java.awt.geom.Point2D;

/**
 * Blocks the terrain cells that the whole tiles of one layer cover, where Tiled draws them. A square tile is the one
 * cell whose centre it covers. A hexagon or a diamond is the cells whose centres are in it.
 *
 * @param origin the cells of tile 0,0
 */
public record TileBrush(Projection projection, Raster raster, Element source, TileArea origin) {
    /** A shift in pixels that moves cell centres off the tiles' edges, where two maps might round differently. */
    private static final double NUDGE_X = 1e-5;

    private static final double NUDGE_Y = Math.PI * NUDGE_X;

    public TileBrush(Projection projection, Raster raster, Element source) {
        this(projection, raster, source, projection.cellsOf(TileArea.of(0, 0), raster.cellWidth()));
    }

    /** Blocks the cells under a tile. Returns whether any lies within the terrain. */
    public boolean block(long x, long y) {
        return projection.staggered() == null
                ? raster.block(x + origin.minX(), y + origin.minY())
                : block(TileArea.of(x, y));
    }

    public boolean block(TileArea tiles) {
        TileArea cells = projection.cellsOf(tiles, raster.cellWidth()).intersection(raster.area());
        boolean squares = projection.staggered() == null;
        raster.spend(
                squares ? cells.height() * (1 + cells.width() / Long.SIZE) : 1 + cells.height() * cells.width(),
                source);
        boolean any = false;
        for (long row = cells.minY(); row < cells.endY(); row++) {
            any |= squares ? raster.blockRow(row, cells.minX(), cells.endX()) : blockStaggered(tiles, cells, row);
        }
        return any;
    }

    private boolean blockStaggered(TileArea tiles, TileArea cells, long row) {
        boolean any = false;
        for (long column = cells.minX(); column < cells.endX(); column++) {
            StaggeredGrid.Cell tile =
                    projection.staggeredTileAt(raster.centreX(column) + NUDGE_X, raster.centreY(row) + NUDGE_Y);
            any |= tiles.contains(tile.x(), tile.y()) && raster.block(column, row);
        }
        return any;
    }

    /** Closes the gap wherever two blocked tiles in this area touch only at a corner. Squares leave no such gap. */
    public void sealCorners(TileArea tiles) {
        StaggeredGrid grid = projection.staggered();
        if (grid == null || grid.side() >= 2 * raster.cellWidth()) {
            return;
        }
        // From a tile's centre to the next along its row, and to the tile two rows on: half of each way.
        Point2D along = grid.point(grid.half(), 0);
        Point2D across = grid.point(0, grid.tip() + grid.side());
        raster.spend(4 * tiles.width() * tiles.height(), source);
        for (long y = tiles.minY(); y < tiles.endY(); y++) {
            for (long x = tiles.minX(); x < tiles.endX(); x++) {
                Point2D centre = projection.centre(x, y);
                if (!raster.isOpenAt(centre)) {
                    sealBothWays(centre, along, across);
                    if (grid.side() == 0) {
                        sealBothWays(centre, across, along);
                    }
                }
            }
        }
    }

    /** Draws a line to the opposite tile if that is blocked too, and the tiles on either side of the line are open. */
    private void sealBothWays(Point2D centre, Point2D halfway, Point2D aside) {
        for (int sign = 1; sign >= -1; sign -= 2) {
            Point2D middle = moved(centre, halfway, sign);
            Point2D opposite = moved(centre, halfway, 2 * sign);
            if (!raster.isOpenAt(opposite)
                    && raster.isOpenAt(moved(middle, aside, 1))
                    && raster.isOpenAt(moved(middle, aside, -1))) {
                double[] line = {centre.getX(), centre.getY(), opposite.getX(), opposite.getY()};
                raster.seal(new Outline.Polygon(line, false), source);
            }
        }
    }

    private static Point2D moved(Point2D from, Point2D step, int steps) {
        return new Point2D.Double(from.getX() + steps * step.getX(), from.getY() + steps * step.getY());
    }
}
