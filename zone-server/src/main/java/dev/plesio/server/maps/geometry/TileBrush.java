package dev.plesio.server.maps.geometry;

import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.tiled.Element;
import dev.plesio.server.maps.tiled.Layer;
import java.awt.geom.Point2D;

/** Finds the terrain cells that the whole tiles of one layer cover, where Tiled draws them. */
public sealed interface TileBrush {
    static TileBrush of(Layer layer, Projection projection, Raster raster) {
        StaggeredGrid grid = projection.staggered();
        return grid == null ? Squares.of(layer, projection, raster) : new Staggered(layer, projection, grid, raster);
    }

    /** Whether the tiles block exactly where they are drawn, without being shifted to the nearest terrain cell. */
    boolean isExact();

    /** Blocks the cells under these tiles. Returns whether any lies within the terrain. */
    boolean block(TileArea tiles) throws MapException;

    default boolean block(long x, long y) throws MapException {
        return block(TileArea.of(x, y));
    }

    /** Closes the gap wherever two blocked tiles in this area touch only at a corner. */
    void sealCorners(TileArea tiles) throws MapException;

    /** A tile is one cell: the one whose centre it covers. */
    record Squares(Element source, boolean isExact, long shiftX, long shiftY, Raster raster) implements TileBrush {
        static Squares of(Layer layer, Projection projection, Raster raster) {
            Point2D offset = projection.offset(layer);
            double x = offset.getX() / projection.stepX();
            double y = offset.getY() / projection.stepY();
            long shiftX = Raster.firstCentreFrom(x);
            long shiftY = Raster.firstCentreFrom(y);
            boolean exact = Math.abs(x - (double) shiftX) + Math.abs(y - (double) shiftY) < 1e-6;
            return new Squares(layer.element(), exact, shiftX, shiftY, raster);
        }

        @Override
        public boolean block(TileArea tiles) throws MapException {
            TileArea cells = tiles.moved(shiftX, shiftY).intersection(raster.area());
            raster.limits().spendFillSteps(cells.height() * (1 + cells.width() / Long.SIZE), source);
            for (long row = cells.minY(); row < cells.endY(); row++) {
                raster.blocked()
                        .set(raster.area().bit(cells.minX(), row), raster.area().bit(cells.endX(), row));
            }
            return !cells.isEmpty();
        }

        @Override
        public boolean block(long x, long y) {
            return raster.block(x + shiftX, y + shiftY);
        }

        /** Nothing passes between two cells that touch at a corner. */
        @Override
        public void sealCorners(TileArea tiles) {}
    }

    /** A tile is the cells whose centres are in its hexagon or diamond. */
    record Staggered(Layer layer, Projection projection, StaggeredGrid grid, Raster raster) implements TileBrush {
        /** A shift in pixels that moves cell centres off the tiles' edges, where two maps might round differently. */
        private static final double NUDGE_X = 1e-5;

        private static final double NUDGE_Y = Math.PI * NUDGE_X;

        /** The offsets (along the row, in rows) of the tiles that may touch a tile at only a corner. */
        private static final int[][] OPPOSITES = {{1, 0}, {-1, 0}, {0, 2}, {0, -2}};

        @Override
        public boolean isExact() {
            return true;
        }

        @Override
        public boolean block(TileArea tiles) throws MapException {
            TileArea cells = raster.cellsUnder(projection.bounds(tiles, layer));
            raster.limits().spendFillSteps(1 + cells.width() * cells.height(), layer.element());
            boolean any = false;
            for (long row = cells.minY(); row < cells.endY(); row++) {
                for (long column = cells.minX(); column < cells.endX(); column++) {
                    StaggeredGrid.Cell tile = grid.cellAt(
                            raster.centreX(column) - layer.offsetX() + NUDGE_X,
                            raster.centreY(row) - layer.offsetY() + NUDGE_Y);
                    if (tiles.contains(tile.x(), tile.y())) {
                        any |= raster.block(column, row);
                    }
                }
            }
            return any;
        }

        @Override
        public void sealCorners(TileArea tiles) throws MapException {
            if (grid.side() >= 2 * raster.cellWidth()) {
                return;
            }
            raster.limits().spendFillSteps(OPPOSITES.length * tiles.width() * tiles.height(), layer.element());
            for (long y = tiles.minY(); y < tiles.endY(); y++) {
                for (long x = tiles.minX(); x < tiles.endX(); x++) {
                    Point2D centre = projection.centre(x, y, layer);
                    if (!raster.isOpenAt(centre.getX(), centre.getY())) {
                        sealAround(centre);
                    }
                }
            }
        }

        private void sealAround(Point2D centre) throws MapException {
            for (int i = 0; i < (grid.side() == 0 ? OPPOSITES.length : 2); i++) {
                double along = OPPOSITES[i][0] * 2 * grid.half();
                double across = OPPOSITES[i][1] * (grid.tip() + grid.side());
                // The two tiles on either side of the line to the opposite tile.
                double sideAlong = along == 0 ? grid.half() : 0;
                double sideAcross = along == 0 ? 0 : grid.tip() + grid.side();
                if (!isOpen(centre, along, across)
                        && isOpen(centre, along / 2 + sideAlong, across / 2 + sideAcross)
                        && isOpen(centre, along / 2 - sideAlong, across / 2 - sideAcross)) {
                    Point2D end = moved(centre, along, across);
                    double[] line = {centre.getX(), centre.getY(), end.getX(), end.getY()};
                    raster.seal(new Outline.Polygon(line, false), layer.element());
                }
            }
        }

        private boolean isOpen(Point2D centre, double along, double across) {
            Point2D point = moved(centre, along, across);
            return raster.isOpenAt(point.getX(), point.getY());
        }

        private Point2D moved(Point2D centre, double along, double across) {
            return new Point2D.Double(
                    centre.getX() + (grid.shiftsColumns() ? across : along),
                    centre.getY() + (grid.shiftsColumns() ? along : across));
        }
    }
}
