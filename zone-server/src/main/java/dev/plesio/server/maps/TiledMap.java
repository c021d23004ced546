package dev.plesio.server.maps;

import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Turns the elements of one Tiled map into its terrain and places. */
final class TiledMap {
    private record Obstacle(Outline outline, Element source) {}

    private final Element map;
    private final TiledFiles files;
    private final MapOptions options;
    private final Budget budget;
    private final Projection projection;
    private final Tilesets.Loader tilesets;
    private final Set<String> collisionLayers = new HashSet<>(Set.of("collision", "collisions"));
    private final List<Chunk> chunks = new ArrayList<>();
    private final List<Obstacle> obstacles = new ArrayList<>();
    private final List<Place> places = new ArrayList<>();
    private final Warnings warnings = new Warnings();

    TiledMap(Element map, TiledFiles files, MapOptions options, Budget budget) throws MapException {
        this.map = map;
        this.files = files;
        this.options = options;
        this.budget = budget;
        this.projection = new Projection(map);
        this.tilesets = new Tilesets.Loader(files, budget);
        options.collisionLayers().forEach(name -> collisionLayers.add(Layer.key(name)));
    }

    WorldMap read(String syntax) throws MapException {
        boolean infinite = map.flag("infinite");
        TileArea header = new TileArea(0, 0, map.whole("width"), map.whole("height"));
        if (!infinite) {
            header.checkSize(map.where());
        }
        Tilesets mapTilesets = tilesets.of(map);
        List<Layer> layers = Layer.allOf(map);
        for (Layer layer : layers) {
            if (layer.hasTiles()) {
                chunks.addAll(Chunk.allOf(layer, map, budget));
            }
            for (Element object : layer.element().children("object")) {
                addObject(TiledObject.of(object, files, budget), layer);
            }
        }
        TileArea area = infinite ? drawnArea(header) : header;
        Walls walls = buildWalls(area, mapTilesets);
        Terrain terrain = area.toTerrain(walls.blocked(), options, map.where());
        warnings.checkProjection(projection);
        warnings.checkLayers(layers, options, terrain);
        warnings.checkSpawnPoints(places, options.spawnPlaces(), terrain);
        String format = syntax + ", " + projection.orientation() + (infinite ? ", infinite" : "");
        return new WorldMap(
                terrain,
                places,
                options.spawnPlaces(),
                warnings.list(),
                format,
                (int) header.width(),
                (int) header.height(),
                walls.conventions());
    }

    /** An infinite map's header says nothing of where it was drawn, and counts only if nothing was. */
    private TileArea drawnArea(TileArea header) throws MapException {
        TileArea area = new TileArea(0, 0, 0, 0);
        for (Chunk chunk : chunks) {
            area = area.with(chunk.area());
        }
        for (Obstacle obstacle : obstacles) {
            area = area.with(projection.tilesUnder(obstacle.outline.bounds()));
        }
        area = area.isEmpty() ? header : area;
        area.checkSize(map.where());
        return area;
    }

    private Walls buildWalls(TileArea area, Tilesets mapTilesets) throws MapException {
        Walls walls = new Walls(area);
        for (Obstacle obstacle : obstacles) {
            walls.addObject(obstacle.outline, obstacle.source, projection, budget);
        }
        for (Chunk chunk : chunks) {
            if (walls.addCells(chunk, mapTilesets, isCollision(chunk.layer()), options.firstTileWalkable())) {
                warnings.checkOffset(chunk.layer(), projection);
            }
        }
        return walls;
    }

    private boolean isCollision(Layer layer) {
        return collisionLayers.contains(Layer.key(layer.name()));
    }

    private void addObject(TiledObject object, Layer layer) throws MapException {
        int gid = object.gid();
        Tilesets owners = tilesets.of(object.gidOwner(map));
        Tilesets.Traits tile = owners.traits(gid);
        String className = object.className().isEmpty() ? tile.className() : object.className();
        Map<String, String> properties = object.properties(tile.properties(), budget);
        boolean isWall = className.equalsIgnoreCase("collision");
        boolean blocks = isCollision(layer) || isWall;
        boolean isPlace = !object.name().isBlank() || !(className.isBlank() || isWall) || !properties.isEmpty();
        if (!blocks && !isPlace) {
            return;
        }
        budget.spendObject(object.element());
        Outline local = gid == 0
                ? object.outline(budget)
                : imageOutline(object, Objects.requireNonNullElse(owners.tilesetOf(gid), map));
        Outline outline = local.transformed(projection.placement(object, layer));
        if (blocks && local.hasArea()) {
            obstacles.add(new Obstacle(outline, object.element()));
        }
        if (isPlace) {
            places.add(place(object.name(), className, outline.bounds(), properties));
        }
    }

    /** A tile object hangs from its bottom left, or bottom centre if isometric, unless its tileset says otherwise. */
    private Outline imageOutline(TiledObject object, Element tileset) throws MapException {
        double width = object.number("width", 0);
        double height = object.number("height", 0);
        width = width == 0 ? tileset.number("tilewidth", 0) : width;
        height = height == 0 ? tileset.number("tileheight", 0) : height;
        String anchor = tileset.text("objectalignment");
        if (anchor.isEmpty() || anchor.equals("unspecified")) {
            anchor = projection.isIsometric() ? "bottom" : "bottomleft";
        }
        double left = anchor.endsWith("left") ? 0 : anchor.endsWith("right") ? -width : -width / 2;
        double top = anchor.startsWith("top") ? 0 : anchor.startsWith("bottom") ? -height : -height / 2;
        return Outline.rectangle(left, top, width, height);
    }

    private Place place(String name, String className, Rectangle2D box, Map<String, String> properties) {
        double tileSizeM = options.tileSizeCm() / 100.0;
        Point2D centre = projection.inTiles(box.getCenterX(), box.getCenterY());
        return new Place(
                name,
                className,
                Vec3.of(centre.getX() * tileSizeM, centre.getY() * tileSizeM),
                box.getWidth() / projection.stepX() * tileSizeM,
                box.getHeight() / projection.stepY() * tileSizeM,
                properties);
    }
}
