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
import java.util.BitSet;
import java.util.List;

/** Lays out a Tiled map, or the maps of a world, on one terrain. */
public final class TiledReader {
    private final Element root;
    private final MapOptions options;
    private final MapLimits limits;
    private final Warnings warnings;
    private final List<TiledMap> maps;
    private final TiledMap first;
    private final Projection projection;

    private TiledReader(Element root, List<TiledMap> maps, MapOptions options, MapLimits limits, Warnings warnings) {
        this.root = root;
        this.maps = maps;
        this.options = options;
        this.limits = limits;
        this.warnings = warnings;
        this.first = maps.get(0);
        this.projection = first.projection();
    }

    /** Looks for a project in {@code projectFolders} folders, from the file's own upwards. */
    public static WorldMap read(SourceText text, int projectFolders, MapOptions options, MapLimits limits)
            throws IOException, MapException {
        TiledFiles files = new TiledFiles(limits);
        Warnings warnings = new Warnings();
        Element root = files.parseMapOrWorld(text);
        TiledProject project = new TiledProject(root, projectFolders, files, warnings);
        TiledMap.Context context =
                new TiledMap.Context(files, project, new Tilesets.Loader(files, project, limits), options, limits);
        List<TiledMap> maps = root.tag().equals("world")
                ? arrange(WorldFile.read(root, files, limits, warnings), context)
                : List.of(new TiledMap(root, 0, 0, context));
        return new TiledReader(root, maps, options, limits, warnings).layOut(text.syntax());
    }

    private static List<TiledMap> arrange(List<WorldFile.Entry> entries, TiledMap.Context context) throws MapException {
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
            double moreRows = grid.isIsometric() ? (double) (entry.map().whole("height") - first.whole("height")) : 0;
            maps.add(new TiledMap(entry.map(), entry.x() + moreRows * grid.tileWidth() / 2, entry.y(), context));
        }
        return maps;
    }

    private WorldMap layOut(SourceText.Syntax syntax) throws MapException {
        int cellSizeCm = projection.cellSizeCm(options.tileSizeCm());
        double cellInTiles = (double) cellSizeCm / options.tileSizeCm();
        double cellWidth = projection.stepX() * cellInTiles;
        Raster raster = new Raster(ground(cellWidth, cellSizeCm), cellWidth, projection.stepY() * cellInTiles, limits);
        blockOutsideTheMaps(raster);
        Walls walls = new Walls(raster, options.firstTileWalkable(), limits);
        walls.add(maps);
        Terrain terrain = raster.area().toTerrain(raster.blocked(), cellSizeCm, root.where());
        TileLayout tiles = tiles(terrain);
        List<Place> places = maps.stream().flatMap(map -> map.places().stream()).toList();
        warnings.checkLayers(
                maps.stream().flatMap(map -> map.layers().stream()).toList(), options, walls.conventions(), terrain);
        warnings.checkSpawnPoints(places, options.spawnPlaces(), terrain, tiles);
        boolean world = root.tag().equals("world");
        String format = world
                ? "Tiled world of " + maps.size() + (maps.size() == 1 ? " map, " : " maps, ") + projection.orientation()
                : "Tiled " + syntax + ", " + projection.orientation() + (first.isInfinite() ? ", infinite" : "");
        return new WorldMap(
                terrain,
                tiles,
                places,
                options.spawnPlaces(),
                warnings.list(),
                format,
                world ? tiles.width() : (int) first.header().width(),
                world ? tiles.height() : (int) first.header().height(),
                walls.conventions());
    }

    /** The cells of the rectangle around all maps. */
    private TileArea ground(double cellWidth, int cellSizeCm) throws MapException {
        TileArea ground = TileArea.EMPTY;
        for (TiledMap map : maps) {
            Point2D offset = projection.offset(map.root());
            ground = ground.with(
                    projection.staggered() == null
                            ? map.area()
                                    .moved(
                                            Raster.firstCentreFrom(offset.getX() / projection.stepX()),
                                            Raster.firstCentreFrom(offset.getY() / projection.stepY()))
                            : TileArea.under(map.projection().bounds(map.area(), map.root()), cellWidth, cellWidth));
        }
        if (projection.staggered() != null && ground.isTooLarge()) {
            throw root.refuse("its " + projection.orientation() + " tiles need a ground of " + ground.width() + " x "
                    + ground.height() + " cells of " + cellSizeCm + " cm, over the limit of " + Terrain.MAX_TILES
                    + " (4096 x 4096); crop it, or split it into several maps");
        }
        ground.checkSize(root.where());
        return ground;
    }

    /** The gaps between a world's maps, and the notches in the rim of a staggered one. */
    private void blockOutsideTheMaps(Raster raster) throws MapException {
        BitSet cells = raster.blocked();
        List<String> offGrid = new ArrayList<>();
        for (TiledMap map : maps) {
            TileBrush brush = TileBrush.of(map.root(), map.projection(), raster, limits);
            brush.mark(map.area(), cells);
            if (!brush.isExact()) {
                offGrid.add(String.valueOf(map.root().element().file().getFileName()));
            }
        }
        cells.flip(0, (int) (raster.area().width() * raster.area().height()));
        warnings.checkPositions(offGrid);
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
                all = all.with(new TileArea(tile.x(), tile.y(), tile.x() + 1, tile.y() + 1));
            }
        }
        all.checkSize(root.where());
        return TileLayout.staggered(
                all, grid, projection.offset(first.root()), projection.stepX(), options.tileSizeCm() / 100.0);
    }
}
