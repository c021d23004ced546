package dev.plesio.server.maps.tiled;

import dev.plesio.server.maps.Convention;
import dev.plesio.server.maps.MapException;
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

/** Blocks the terrain's cells under the walls of Tiled maps, by Tiled's four collision conventions. */
final class Walls {
    /** Shapes that block, and the transform that places them in the map's pixels. */
    record Obstacle(List<Outline> shapes, AffineTransform placement, Element source, Set<Convention> conventions) {}

    /** {@link Raster#fill} or {@link Raster#seal}. */
    private interface Pass {
        boolean draw(Outline outline, Element source) throws MapException;
    }

    /** What it costs to place a shape, besides its edges. */
    private static final int PLACING_STEPS = 12;

    private final Raster raster;
    private final boolean firstTileWalkable;
    private final Set<Convention> conventions = EnumSet.noneOf(Convention.class);

    Walls(Raster raster, boolean firstTileWalkable) {
        this.raster = raster;
        this.firstTileWalkable = firstTileWalkable;
    }

    List<Convention> conventions() {
        return List.copyOf(conventions);
    }

    /** Thin shapes come last, because they block only where the other shapes have left a path across them. */
    void add(List<TiledMap> maps) throws MapException {
        List<Cells> layers = new ArrayList<>();
        for (TiledMap map : maps) {
            for (Chunk chunk : map.chunks()) {
                Cells cells = new Cells(chunk, map);
                chunk.forEachCell(cells::blockWhole);
                layers.add(cells);
            }
        }
        for (Cells cells : layers) {
            if (cells.anyWhole) {
                cells.brush.sealCorners(cells.chunk.area());
            }
        }
        List<Obstacle> obstacles =
                maps.stream().flatMap(map -> map.obstacles().stream()).toList();
        draw(obstacles, raster::fill);
        for (Cells cells : layers) {
            if (cells.anyShaped) {
                cells.chunk.forEachCell(cells::drawShapes);
            }
        }
        draw(obstacles, raster::seal);
    }

    private void draw(List<Obstacle> obstacles, Pass pass) throws MapException {
        for (Obstacle obstacle : obstacles) {
            for (Outline shape : obstacle.shapes) {
                if (pass.draw(place(shape, obstacle.placement, obstacle.source), obstacle.source)) {
                    conventions.addAll(obstacle.conventions);
                }
            }
        }
    }

    private Outline place(Outline shape, AffineTransform placement, Element source) throws MapException {
        raster.limits().spendFillSteps(PLACING_STEPS + shape.edges(), source);
        return shape.transformed(placement);
    }

    /** The cells of one chunk. Neighbours mostly show the same tile, so the last tile's effect is cached. */
    private final class Cells {
        private final Chunk chunk;
        private final Tilesets tilesets;
        private final Projection projection;
        private final TileBrush brush;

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

        Cells(Chunk chunk, TiledMap map) {
            this.chunk = chunk;
            this.tilesets = map.tilesets();
            this.projection = map.projection();
            this.brush = TileBrush.of(chunk.layer(), projection, raster);
        }

        void blockWhole(long x, long y, int flaggedGid) throws MapException {
            selectTile(flaggedGid);
            if (whole && brush.block(x, y) && !recorded) {
                anyWhole = true;
                recordConventions();
            }
        }

        void drawShapes(long x, long y, int flaggedGid) throws MapException {
            selectTile(flaggedGid);
            if (!shaped) {
                return;
            }
            Element source = chunk.layer().element();
            AffineTransform placement = projection.cellPlacement(x, y, chunk.layer());
            placement.concatenate(tile.image().inCell(flaggedGid, projection));
            for (Outline shape : tile.shapesOrImage(projection)) {
                Outline placed = place(shape, placement, source);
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
            whole = solid ? fits || !projection.isOrthogonal() : fits && brush.isExact();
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
