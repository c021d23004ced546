package dev.plesio.server.maps.tiled;

import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.server.maps.Convention;
import dev.plesio.server.maps.MapOptions;
import dev.plesio.server.maps.TileLayout;
import dev.plesio.server.maps.WorldMap;
import dev.plesio.server.maps.geometry.Projection;
import dev.plesio.server.maps.geometry.Raster;
import dev.plesio.server.maps.geometry.StaggeredGrid;
import dev.plesio.server.maps.geometry.TileArea;
import dev.plesio.server.maps.geometry.TileBrush;
import dev.plesio.server.maps.input.SourceText;
import java.awt.geom.Point2D;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Converts a Tiled map, or all the maps of a Tiled world, into one terrain. */
public final class TiledReader {
    /** A map at its position in the world. The area is in its own tile coordinates. */
    private record PlacedMap(Element element, Projection projection, TileArea area) {}

    private final Element root;
    private final TiledContext context;
    private final boolean isWorld;
    private final Walls walls;
    private final List<Place> places = new ArrayList<>();
    private final List<PlacedMap> maps = new ArrayList<>();

    /** That of the first map. */
    private final Projection projection;

    private TiledReader(Element root, TiledContext context) {
        this.root = root;
        this.context = context;
        this.isWorld = root.tag().equals("world");
        List<Layer> roots =
                isWorld ? new WorldFile(context).read(root) : List.of(new Layer(root, Projection.of(root), false));
        this.projection = roots.get(0).projection();
        this.walls = new Walls(context.options().firstTileWalkable());

        MapContents contents =
                new MapContents(context, new Tilesets.Loader(context), walls, new Places(projection, context, places));
        roots.forEach(map -> maps.add(new PlacedMap(map.element(), map.projection(), contents.add(map))));
    }

    /**
     * Reads a map or a world. Its Tiled project is searched for in {@code projectFolders} folders, from the file's
     * upwards.
     */
    public static WorldMap read(SourceText text, int projectFolders, MapOptions options) throws IOException {
        TiledFiles files = new TiledFiles(text.limits());
        Warnings warnings = new Warnings();
        Element root = TiledFiles.parseMapOrWorld(text);
        TiledProject project = new TiledProject(root, projectFolders, files, warnings);
        TiledContext context = new TiledContext(options, text.limits(), warnings, files, project);
        return new TiledReader(root, context).layOut(text.syntax());
    }

    private WorldMap layOut(SourceText.Syntax syntax) {
        MapOptions options = context.options();
        Warnings warnings = context.warnings();
        int cellSizeCm = projection.cellSizeCm(options.tileSizeCm());
        Raster raster = raster(cellSizeCm);
        blockOutsideTheMaps(raster);
        List<Convention> conventions = walls.drawOn(raster);
        Terrain terrain = raster.area().toTerrain(raster.blocked(), cellSizeCm, root.where());
        TileLayout tiles = projection.staggered() == null
                ? TileLayout.squares(terrain)
                : new TileLayout(terrain, staggeredTiles(), options.tileSizeCm() / 100.0, projection);
        warnings.checkLayers(options.collisionLayers(), conventions, terrain);
        warnings.checkSpawnPoints(places, options.spawnPlaces(), terrain, tiles);
        String format = isWorld
                ? "Tiled world of " + maps.size() + (maps.size() == 1 ? " map, " : " maps, ") + projection.orientation()
                : "Tiled " + syntax + ", " + projection.orientation() + (root.flag("infinite") ? ", infinite" : "");
        TileArea size = isWorld ? tiles.area() : MapContents.header(root);
        return new WorldMap(terrain, tiles, places, options.spawnPlaces(), warnings.list(), format, size, conventions);
    }

    /** The cells of the rectangle around all maps. */
    private Raster raster(int cellSizeCm) {
        double cellInTiles = (double) cellSizeCm / context.options().tileSizeCm();
        double cellWidth = projection.stepX() * cellInTiles;
        TileArea area = maps.stream()
                .map(map -> map.projection.cellsOf(map.area, cellWidth))
                .reduce(TileArea.EMPTY, TileArea::union);
        if (projection.staggered() != null && area.isTooLarge()) {
            throw root.refuse("its " + projection.orientation() + " tiles need a collision grid of " + area.size()
                    + " cells of " + cellSizeCm + " cm, over the limit of " + Terrain.MAX_TILES
                    + " (4096 x 4096); crop it, or split it into several maps");
        }
        area.checkSize(root.where());
        return new Raster(
                area, cellWidth, projection.stepY() * cellInTiles, context.limits(), new BitSet(area.count()));
    }

    /**
     * Blocks the gaps between a world's maps, and the notches in the edge of a staggered map, by blocking the maps
     * themselves and then inverting the raster.
     */
    private void blockOutsideTheMaps(Raster raster) {
        List<String> offGrid = new ArrayList<>();
        for (PlacedMap map : maps) {
            new TileBrush(map.projection, raster, map.element).block(map.area);
            if (!map.projection.isExact()) {
                offGrid.add(String.valueOf(map.element.file().getFileName()));
            }
        }
        raster.blocked().flip(0, raster.area().count());
        context.warnings().checkPositions(offGrid);
    }

    /** A world of staggered maps numbers its tiles as its first map does. */
    private TileArea staggeredTiles() {
        TileArea all = maps.get(0).area;
        for (PlacedMap map : maps) {
            for (Point2D corner : List.of(
                    map.projection.centre(map.area.minX(), map.area.minY()),
                    map.projection.centre(map.area.endX() - 1, map.area.endY() - 1))) {
                StaggeredGrid.Cell tile = projection.staggeredTileAt(corner.getX(), corner.getY());
                all = all.union(TileArea.of(tile.x(), tile.y()));
            }
        }
        all.checkSize(root.where());
        return all;
    }
}
