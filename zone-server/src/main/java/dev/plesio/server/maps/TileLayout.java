package dev.plesio.server.maps;

import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Tile;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.maps.geometry.Projection;
import dev.plesio.server.maps.geometry.StaggeredGrid;
import dev.plesio.server.maps.geometry.TileArea;
import java.awt.geom.Point2D;
import org.jspecify.annotations.Nullable;

/**
 * Where the tiles that the editor numbers lie in the world. Squares are the terrain's own tiles; a hexagon or a diamond
 * covers several of those.
 *
 * @param staggered the grid of hexagons or diamonds, or null for squares
 */
public record TileLayout(
        Terrain terrain,
        TileArea area,
        double tileSizeM,
        @Nullable Projection staggered) {
    public static TileLayout squares(Terrain terrain) {
        return new TileLayout(terrain, TileArea.of(terrain), terrain.tileSizeM(), null);
    }

    public boolean isSquares() {
        return staggered == null;
    }

    public boolean contains(Tile tile) {
        return area.contains(tile.x(), tile.y());
    }

    public Vec3 centreOf(Tile tile) {
        if (staggered == null) {
            return terrain.centreOf(tile);
        }
        Point2D centre = staggered.centre(tile.x(), tile.y());
        return Vec3.of(centre.getX(), centre.getY()).times(tileSizeM / staggered.stepX());
    }

    public Tile tileOf(Vec3 position) {
        if (staggered == null) {
            return terrain.tileOf(position);
        }
        double pixelM = tileSizeM / staggered.stepX();
        StaggeredGrid.Cell cell = staggered.staggeredTileAt(position.x() / pixelM, position.y() / pixelM);
        return new Tile((int) cell.x(), (int) cell.y());
    }
}
