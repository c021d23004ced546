package dev.plesio.server.maps.tiled;

import dev.plesio.game.Place;
import dev.plesio.server.maps.Convention;
import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.geometry.Outline;
import dev.plesio.server.maps.geometry.Projection;
import dev.plesio.server.maps.geometry.TileArea;
import java.awt.geom.AffineTransform;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The tile layers, obstacles and places of one Tiled map, at its position in the world. */
final class TiledMap {
    private final Element map;
    private final TiledContext context;
    private final Tilesets.Loader loader;
    private final Projection projection;
    private final Tilesets tilesets;
    private final Layer root;
    private final List<Layer> layers;
    private final List<Chunk> chunks = new ArrayList<>();
    private final List<Walls.Obstacle> obstacles = new ArrayList<>();
    private final Places places;
    private TileArea area;

    /** Reads a map that is drawn at an offset, in the screen's pixels. */
    TiledMap(Element map, double offsetX, double offsetY, Tilesets.Loader loader, TiledContext context)
            throws MapException {
        this.map = map;
        this.context = context;
        this.loader = loader;
        this.projection = new Projection(map);
        this.places = new Places(projection, context);
        this.area = isInfinite() ? TileArea.EMPTY : header();
        if (!isInfinite()) {
            area.checkSize(map.where());
        }
        this.tilesets = loader.of(map);
        this.root = new Layer(map, offsetX, offsetY, false);
        this.layers = root.descendants(context.options().collisionLayers());
        for (Layer layer : layers) {
            if (layer.hasTiles()) {
                addTiles(layer);
            }
            for (Element object : layer.element().children("object")) {
                addObject(TiledObject.of(object, context), layer);
            }
        }
        // An infinite map's header does not say where its tiles are, so it is used only for an empty map.
        area = area.isEmpty() ? header() : area;
        area.checkSize(map.where());
    }

    boolean isInfinite() {
        return map.flag("infinite");
    }

    TileArea header() throws MapException {
        return new TileArea(0, 0, map.integer("width"), map.integer("height"));
    }

    /** The map's extent, in its own tile coordinates. */
    TileArea area() {
        return area;
    }

    /** The map itself, as the group around its layers. */
    Layer root() {
        return root;
    }

    Projection projection() {
        return projection;
    }

    Tilesets tilesets() {
        return tilesets;
    }

    List<Layer> layers() {
        return layers;
    }

    List<Chunk> chunks() {
        return chunks;
    }

    List<Walls.Obstacle> obstacles() {
        return obstacles;
    }

    List<Place> places() {
        return places.list();
    }

    private void addTiles(Layer layer) throws MapException {
        List<Chunk> pieces = Chunk.allOf(layer, map, context.limits());
        chunks.addAll(pieces);
        places.addTiles(layer, pieces);
        if (isInfinite()) {
            boolean offset = layer.offsetX() != root.offsetX() || layer.offsetY() != root.offsetY();
            for (Chunk chunk : pieces) {
                area = area.union(
                        offset ? projection.tilesUnder(projection.bounds(chunk.area(), layer), root) : chunk.area());
            }
        }
    }

    private void addObject(TiledObject object, Layer layer) throws MapException {
        int gid = object.gid();
        Tilesets.TileInfo tile = loader.of(object.gidOwner(map)).tile(gid);
        String className = object.className().isEmpty() ? tile.className() : object.className();
        Properties properties = new Properties(object.element(), context);
        properties.add(tile.properties());
        object.addPropertiesTo(properties);
        boolean isWall = className.strip().equalsIgnoreCase("collision");
        boolean isCollision = (layer.isCollision() || isWall) && (gid != 0 || object.canBlock());
        boolean isPlace = !object.name().isBlank() || !(className.isBlank() || isWall) || !properties.isEmpty();
        if (!isCollision && !isPlace && tile.shapes().isEmpty()) {
            return;
        }
        context.limits().spendObject(object.element());
        properties.addDefaultsOf(className);
        Map<String, String> values = properties.values();
        AffineTransform placement = object.placement(layer, tile.image(), projection);
        Outline unplaced =
                gid == 0 ? object.outline(context.limits()) : tile.image().outline(projection);
        Outline outline = unplaced.transformed(placement);
        Rectangle2D bounds = outline.bounds();
        if (isPlace) {
            places.add(object.name(), className, outline, values, object.element());
        }
        boolean hasShapes = !tile.shapes().isEmpty();
        Set<Convention> conventions;
        if (isCollision && bounds.getWidth() + bounds.getHeight() > 0) {
            area = isInfinite() ? area.union(projection.tilesUnder(bounds, root)) : area;
            conventions = hasShapes ? Set.of(Convention.OBJECTS, Convention.SHAPES) : Set.of(Convention.OBJECTS);
        } else if (gid != 0 && blocksAsATile(object, tile, className, values)) {
            conventions = Set.of(hasShapes ? Convention.SHAPES : Convention.PROPERTY);
        } else {
            return;
        }
        obstacles.add(new Walls.Obstacle(
                hasShapes ? tile.shapes() : List.of(unplaced), placement, object.element(), conventions));
    }

    /** A spawn point is often marked with a character's picture, whose collision shape must not become a wall. */
    private boolean blocksAsATile(
            TiledObject object, Tilesets.TileInfo tile, String className, Map<String, String> values)
            throws MapException {
        if (places.isSpawn(object.name()) || places.isSpawn(className)) {
            return false;
        }
        if (tile.shapes().isEmpty()) {
            return "true".equalsIgnoreCase(values.get(Tilesets.COLLIDES));
        }
        Properties own = new Properties(object.element(), context);
        object.addPropertiesTo(own);
        return !"false".equalsIgnoreCase(own.values().get(Tilesets.COLLIDES));
    }
}
