package dev.plesio.server.maps.tiled;

import dev.plesio.server.maps.Convention;
import dev.plesio.server.maps.geometry.Outline;
import dev.plesio.server.maps.geometry.Projection;
import dev.plesio.server.maps.geometry.Raster;
import dev.plesio.server.maps.geometry.TileBrush;
import java.awt.geom.AffineTransform;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;

/** Blocks the terrain's cells under the walls of Tiled maps, by Tiled's four collision conventions. */
final class Walls {
    /** Shapes that block, and the transform that places them in the map's pixels. */
    record Obstacle(List<Outline> shapes, AffineTransform placement, Element source, Set<Convention> conventions) {}

    /** What it costs to place a shape, besides its edges. */
    private static final int PLACING_STEPS = 12;

    private final boolean firstTileWalkable;
    private final List<Cells> chunks = new ArrayList<>();
    private final List<Obstacle> obstacles = new ArrayList<>();
    private final Set<Convention> conventions = EnumSet.noneOf(Convention.class);

    Walls(boolean firstTileWalkable) {
        this.firstTileWalkable = firstTileWalkable;
    }

    void add(Chunk chunk, Tilesets tilesets) {
        chunks.add(new Cells(chunk, tilesets));
    }

    void add(Obstacle obstacle) {
        obstacles.add(obstacle);
    }

    /**
     * Returns the conventions that blocked anything. Thin shapes come last, because they block only where the other
     * shapes have left a path across them.
     */
    List<Convention> drawOn(Raster raster) {
        chunks.forEach(cells -> cells.blockWholeTiles(raster));
        chunks.forEach(cells -> cells.sealCorners(raster));
        drawObstacles(raster, raster::fill);
        chunks.forEach(cells -> cells.drawShapes(raster));
        drawObstacles(raster, raster::seal);
        return List.copyOf(conventions);
    }

    private void drawObstacles(Raster raster, BiPredicate<Outline, Element> draw) {
        for (Obstacle obstacle : obstacles) {
            for (Outline shape : obstacle.shapes) {
                raster.spend(PLACING_STEPS + shape.edges(), obstacle.source);
                if (draw.test(shape.transformed(obstacle.placement), obstacle.source)) {
                    conventions.addAll(obstacle.conventions);
                }
            }
        }
    }

    /** The cells of one chunk. Neighbours mostly show the same tile, so the last tile's effect is cached. */
    private final class Cells {
        private final Chunk chunk;
        private final Tilesets tilesets;
        private final Projection projection;
        private final Element source;

        private boolean anyWhole;
        private boolean anyShaped;

        private int lastGid;
        private Tilesets.TileInfo tile = Tilesets.TileInfo.NONE;
        private boolean byLayer;

        /** Whether the tile blocks its whole cell. */
        private boolean whole;

        /** Whether its shapes or its image have to be rasterised. */
        private boolean shaped;

        private boolean recorded;

        Cells(Chunk chunk, Tilesets tilesets) {
            this.chunk = chunk;
            this.tilesets = tilesets;
            this.projection = chunk.layer().projection();
            this.source = chunk.layer().element();
        }

        void blockWholeTiles(Raster raster) {
            TileBrush brush = new TileBrush(projection, raster, source);
            chunk.forEachCell((x, y, flaggedGid) -> {
                selectTile(flaggedGid);
                if (whole && brush.block(x, y) && !recorded) {
                    anyWhole = true;
                    recordConventions();
                }
            });
        }

        void sealCorners(Raster raster) {
            if (anyWhole) {
                new TileBrush(projection, raster, source).sealCorners(chunk.area());
            }
        }

        void drawShapes(Raster raster) {
            if (anyShaped) {
                chunk.forEachCell((x, y, flaggedGid) -> drawShapes(raster, x, y, flaggedGid));
            }
        }

        private void drawShapes(Raster raster, long x, long y, int flaggedGid) {
            selectTile(flaggedGid);
            if (!shaped) {
                return;
            }
            AffineTransform placement = projection.cellPlacement(x, y);
            placement.concatenate(tile.image().inCell(flaggedGid, projection));
            for (Outline shape : tile.shapesOrImage(projection)) {
                raster.spend(PLACING_STEPS + shape.edges(), source);
                Outline placed = shape.transformed(placement);
                boolean filled = raster.fill(placed, source);
                if (raster.seal(placed, source) || filled) {
                    recordConventions();
                }
            }
        }

        /**
         * A tile that is drawn within its cell blocks all of it. On a map that is not orthogonal, a larger image shows
         * how tall a thing is, so without shapes it blocks only its own cell.
         */
        private void selectTile(int flaggedGid) {
            if (flaggedGid == lastGid) {
                return;
            }
            int gid = flaggedGid & Tilesets.ID_BITS;
            lastGid = flaggedGid;
            recorded = false;
            tile = tilesets.tile(gid);
            byLayer = chunk.layer().isCollision() && !(firstTileWalkable && tilesets.isFirstTile(gid));
            boolean solid = byLayer || tile.collides();
            boolean hasShapes = !tile.shapes().isEmpty();
            boolean fits = (solid || hasShapes) && tile.image().fitsCell(flaggedGid, projection);
            whole = solid ? fits || !projection.isOrthogonal() : fits && projection.isExact();
            shaped = hasShapes ? !(fits && whole) || reachesNeighbours() : solid && !whole;
            anyShaped |= shaped;
        }

        /**
         * Shapes are drawn by hand, so one counts as reaching a neighbour only if it extends half a tile beyond its
         * image.
         */
        private boolean reachesNeighbours() {
            double width = tile.image().width(projection);
            double height = tile.image().height(projection);
            Rectangle2D shapes = tile.shapeBounds();
            return Math.abs(shapes.getCenterX() - width / 2) + shapes.getWidth() / 2 >= width
                    || Math.abs(shapes.getCenterY() - height / 2) + shapes.getHeight() / 2 >= height;
        }

        private void recordConventions() {
            recorded = true;
            if (byLayer) {
                conventions.add(Convention.LAYER);
            }
            if (tile.collides()) {
                conventions.add(Convention.PROPERTY);
            }
            if (!tile.shapes().isEmpty()) {
                conventions.add(Convention.SHAPES);
            }
        }
    }
}
