package dev.plesio.server.maps.tiled;

import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.MapOptions;
import dev.plesio.server.maps.TileLayout;
import dev.plesio.server.maps.WorldMap;
import dev.plesio.server.maps.geometry.Projection;
import dev.plesio.server.maps.geometry.Raster;
import dev.plesio.server.maps.geometry.StaggeredGrid;
import dev.plesio.server.maps.geometry.TileArea;
import dev.plesio.server.maps.geometry.TileBrush;
import dev.plesio.server.maps.input.MapLimits;
import dev.plesio.server.maps.input.SourceText;
import java.awt.geom.Point2D;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Converts a Tiled map, or all the maps of a Tiled world, into one terrain. */
public final class TiledReader {
    private final Element root;
    private final TiledContext context;
    private final List<TiledMap> maps;
    private final TiledMap first;
    private final Projection projection;

    private TiledReader(Element root, TiledContext context) throws MapException {
        this.root = root;
        this.context = context;
        Tilesets.Loader tilesets = new Tilesets.Loader(context);
        this.maps = isWorld() ? readWorld(tilesets) : List.of(new TiledMap(root, 0, 0, tilesets, context));
        this.first = maps.get(0);
        this.projection = first.projection();
    }

    /**
     * Reads a map or a world. Its Tiled project is searched for in {@code projectFolders} folders, from the file's
     * upwards.
     */
    public static WorldMap read(SourceText text, int projectFolders, MapOptions options, MapLimits limits)
            throws IOException, MapException {
        TiledFiles files = new TiledFiles(limits);
        Warnings warnings = new Warnings();
        Element root = files.parseMapOrWorld(text);
        TiledProject project = new TiledProject(root, projectFolders, files, warnings);
        return new TiledReader(root, new TiledContext(options, limits, warnings, files, project)).layOut(text.syntax());
    }

    private boolean isWorld() {
        return root.tag().equals("world");
    }

    private List<TiledMap> readWorld(Tilesets.Loader tilesets) throws MapException {
        List<WorldFile.Entry> entries = new WorldFile(root, context).read();
        Element first = entries.get(0).map();
        Projection grid = new Projection(first);
        List<TiledMap> maps = new ArrayList<>();
        for (WorldFile.Entry entry : entries) {
            String own = new Projection(entry.map()).grid();
            if (!own.equals(grid.grid())) {
                throw entry.map()
                        .refuse("the maps of a world need the same grid, but this has " + own + ", and " + first.file()
                                + " has " + grid.grid());
            }
            // The first tile of an isometric map is drawn half a tile further right for each of its rows.
            double moreRows =
                    grid.isIsometric() ? (double) (entry.map().integer("height") - first.integer("height")) : 0;
            maps.add(new TiledMap(
                    entry.map(), entry.x() + moreRows * grid.tileWidth() / 2, entry.y(), tilesets, context));
        }
        return maps;
    }

    private WorldMap layOut(SourceText.Syntax syntax) throws MapException {
        MapOptions options = context.options();
        Warnings warnings = context.warnings();
        int cellSizeCm = projection.cellSizeCm(options.tileSizeCm());
        double cellInTiles = (double) cellSizeCm / options.tileSizeCm();
        double cellWidth = projection.stepX() * cellInTiles;
        Raster raster = new Raster(
                terrainArea(cellWidth, cellSizeCm), cellWidth, projection.stepY() * cellInTiles, context.limits());
        blockOutsideTheMaps(raster);
        Walls walls = new Walls(raster, options.firstTileWalkable());
        walls.add(maps);
        Terrain terrain = raster.area().toTerrain(raster.blocked(), cellSizeCm, root.where());
        TileLayout tiles = tiles(terrain);
        List<Place> places = maps.stream().flatMap(map -> map.places().stream()).toList();
        warnings.checkLayers(
                maps.stream().flatMap(map -> map.layers().stream()).toList(), options, walls.conventions(), terrain);
        warnings.checkSpawnPoints(places, options.spawnPlaces(), terrain, tiles);
        String format = isWorld()
                ? "Tiled world of " + maps.size() + (maps.size() == 1 ? " map, " : " maps, ") + projection.orientation()
                : "Tiled " + syntax + ", " + projection.orientation() + (first.isInfinite() ? ", infinite" : "");
        return new WorldMap(
                terrain,
                tiles,
                places,
                options.spawnPlaces(),
                warnings.list(),
                format,
                isWorld() ? tiles.width() : (int) first.header().width(),
                isWorld() ? tiles.height() : (int) first.header().height(),
                walls.conventions());
    }

    /** The cells of the rectangle around all maps. */
    private TileArea terrainArea(double cellWidth, int cellSizeCm) throws MapException {
        TileArea area = TileArea.EMPTY;
        for (TiledMap map : maps) {
            area = area.union(map.projection().cellsOf(map.area(), map.root(), cellWidth));
        }
        if (projection.staggered() != null && area.isTooLarge()) {
            throw root.refuse(
                    "its " + projection.orientation() + " tiles need a collision grid of " + area.width() + " x "
                            + area.height() + " cells of " + cellSizeCm + " cm, over the limit of " + Terrain.MAX_TILES
                            + " (4096 x 4096); crop it, or split it into several maps");
        }
        area.checkSize(root.where());
        return area;
    }

    /**
     * Blocks the gaps between a world's maps, and the notches in the edge of a staggered map, by blocking the maps
     * themselves and then inverting the raster.
     */
    private void blockOutsideTheMaps(Raster raster) throws MapException {
        List<String> offGrid = new ArrayList<>();
        for (TiledMap map : maps) {
            TileBrush brush = TileBrush.of(map.root(), map.projection(), raster);
            brush.block(map.area());
            if (!brush.isExact()) {
                offGrid.add(String.valueOf(map.root().element().file().getFileName()));
            }
        }
        raster.blocked().flip(0, (int) (raster.area().width() * raster.area().height()));
        context.warnings().checkPositions(offGrid);
    }

    /** A world of staggered maps numbers its tiles as its first map does. */
    private TileLayout tiles(Terrain terrain) throws MapException {
        StaggeredGrid grid = projection.staggered();
        if (grid == null) {
            return TileLayout.squares(terrain);
        }
        TileArea all = first.area();
        for (TiledMap map : maps) {
            TileArea own = map.area();
            for (Point2D corner : List.of(
                    map.projection().centre(own.minX(), own.minY(), map.root()),
                    map.projection().centre(own.endX() - 1, own.endY() - 1, map.root()))) {
                StaggeredGrid.Cell tile = grid.cellAt(
                        corner.getX() - first.root().offsetX(),
                        corner.getY() - first.root().offsetY());
                all = all.union(TileArea.of(tile.x(), tile.y()));
            }
        }
        all.checkSize(root.where());
        return TileLayout.staggered(
                all,
                grid,
                projection.offset(first.root()),
                projection.stepX(),
                context.options().tileSizeCm() / 100.0);
    }
}
