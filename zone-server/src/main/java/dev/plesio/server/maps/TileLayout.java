package dev.plesio.server.maps;

import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Tile;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.maps.geometry.StaggeredGrid;
import dev.plesio.server.maps.geometry.TileArea;
import java.awt.geom.Point2D;
import java.util.function.Function;

/**
 * Where the tiles that the editor numbers lie in the world. Squares are the terrain's own tiles; a hexagon or a diamond
 * covers several of those.
 *
 * @param isSquares whether these are the terrain's own tiles
 */
public record TileLayout(
        TileArea area, double tileSizeM, boolean isSquares, Function<Tile, Vec3> centres, Function<Vec3, Tile> tiles) {
    public static TileLayout squares(Terrain terrain) {
        TileArea area = new TileArea(0, 0, terrain.width(), terrain.height()).moved(terrain.minX(), terrain.minY());
        return new TileLayout(area, terrain.tileSizeM(), true, terrain::centreOf, terrain::tileOf);
    }

    public static TileLayout staggered(
            TileArea area, StaggeredGrid grid, Point2D offset, double tilePx, double tileSizeM) {
        double pixelM = tileSizeM / tilePx;
        return new TileLayout(
                area,
                tileSizeM,
                false,
                tile -> {
                    Point2D centre = grid.centre(tile.x(), tile.y());
                    return Vec3.of(centre.getX() + offset.getX(), centre.getY() + offset.getY())
                            .times(pixelM);
                },
                position -> {
                    StaggeredGrid.Cell cell =
                            grid.cellAt(position.x() / pixelM - offset.getX(), position.y() / pixelM - offset.getY());
                    return new Tile((int) cell.x(), (int) cell.y());
                });
    }

    public int minX() {
        return (int) area.minX();
    }

    public int minY() {
        return (int) area.minY();
    }

    public int width() {
        return (int) area.width();
    }

    public int height() {
        return (int) area.height();
    }

    public boolean contains(Tile tile) {
        return area.contains(tile.x(), tile.y());
    }

    public Vec3 centreOf(Tile tile) {
        return centres.apply(tile);
    }

    public Tile tileOf(Vec3 position) {
        return tiles.apply(position);
    }
}
