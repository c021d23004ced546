package dev.plesio.server.maps.tiled;

import dev.plesio.game.Place;
import dev.plesio.server.maps.Convention;
import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.MapOptions;
import dev.plesio.server.maps.geometry.Outline;
import dev.plesio.server.maps.geometry.Projection;
import dev.plesio.server.maps.geometry.TileArea;
import dev.plesio.server.maps.geometry.TileImage;
import dev.plesio.server.maps.input.MapLimits;
import java.awt.geom.AffineTransform;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The tile layers, obstacles and places of one Tiled map, at its position in the world. */
final class TiledMap {
    /** What the maps of a world share. */
    record Context(
            TiledFiles files, TiledProject project, Tilesets.Loader tilesets, MapOptions options, MapLimits limits) {}

    private static final Set<Convention> BY_OBJECT = Set.of(Convention.OBJECTS);
    private static final Set<Convention> BY_PROPERTY = Set.of(Convention.PROPERTY);
    private static final Set<Convention> BY_SHAPES = Set.of(Convention.SHAPES);
    private static final Set<Convention> BY_OBJECT_AND_SHAPES = Set.of(Convention.OBJECTS, Convention.SHAPES);
    private static final AffineTransform IN_PLACE = new AffineTransform();

    private final Element map;
    private final Context context;
    private final MapLimits limits;
    private final Projection projection;
    private final Tilesets tilesets;
    private final Layer root;
    private final List<Layer> layers;
    private final List<Chunk> chunks = new ArrayList<>();
    private final List<Walls.Obstacle> obstacles = new ArrayList<>();
    private final Places places;
    private TileArea area;

    /** Reads a map that is drawn at an offset, in the screen's pixels. */
    TiledMap(Element map, double offsetX, double offsetY, Context context) throws MapException {
        this.map = map;
        this.context = context;
        this.limits = context.limits;
        this.projection = new Projection(map);
        this.places = new Places(projection, context.options, limits);
        this.area = isInfinite() ? TileArea.EMPTY : header();
        if (!isInfinite()) {
            area.checkSize(map.where());
        }
        this.tilesets = context.tilesets.of(map);
        this.root = new Layer(map, offsetX, offsetY, false);
        this.layers = root.descendants(context.options.collisionLayers());
        for (Layer layer : layers) {
            if (layer.hasTiles()) {
                addTiles(layer);
            }
            for (Element object : layer.element().children("object")) {
                addObject(TiledObject.of(object, context.files, limits), layer);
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
        return new TileArea(0, 0, map.whole("width"), map.whole("height"));
    }

    /** In the map's own tiles. */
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
        List<Chunk> pieces = Chunk.allOf(layer, map, limits);
        chunks.addAll(pieces);
        places.addTiles(layer, pieces);
        if (isInfinite()) {
            boolean offset = layer.offsetX() != root.offsetX() || layer.offsetY() != root.offsetY();
            for (Chunk chunk : pieces) {
                area = area.with(
                        offset ? projection.tilesUnder(projection.bounds(chunk.area(), layer), root) : chunk.area());
            }
        }
    }

    private void addObject(TiledObject object, Layer layer) throws MapException {
        int gid = object.gid();
        Tilesets owners = context.tilesets.of(object.gidOwner(map));
        Tilesets.Traits tile = owners.traits(gid);
        String className = object.className().isEmpty() ? tile.className() : object.className();
        Properties properties = new Properties(context.project, limits, object.element());
        properties.add(tile.properties());
        object.addPropertiesTo(properties);
        boolean isWall = className.strip().equalsIgnoreCase("collision");
        boolean isCollision = (layer.isCollision() || isWall) && (gid != 0 || object.canBlock());
        boolean isPlace = !object.name().isBlank() || !(className.isBlank() || isWall) || !properties.isEmpty();
        if (!isCollision && !isPlace && tile.shapes().isEmpty()) {
            return;
        }
        limits.spendObject(object.element());
        properties.addDefaultsOf(className);
        Map<String, String> values = properties.values();
        AffineTransform placement = projection.placement(object, layer);
        if (gid != 0) {
            placement.concatenate(
                    imagePlacement(object, tile.image(), Objects.requireNonNullElse(owners.tilesetOf(gid), map)));
        }
        Outline outline = (gid == 0 ? object.outline(limits) : tile.image().outline(projection)).transformed(placement);
        Rectangle2D bounds = outline.bounds();
        if (isPlace) {
            places.add(object.name(), className, outline, values, object.element());
        }
        if (isCollision && bounds.getWidth() + bounds.getHeight() > 0) {
            area = isInfinite() ? area.with(projection.tilesUnder(bounds, root)) : area;
            obstacles.add(
                    tile.shapes().isEmpty()
                            ? new Walls.Obstacle(List.of(outline), IN_PLACE, object.element(), BY_OBJECT)
                            : new Walls.Obstacle(tile.shapes(), placement, object.element(), BY_OBJECT_AND_SHAPES));
        } else if (gid != 0 && blocksAsATile(object, tile, className, values)) {
            obstacles.add(new Walls.Obstacle(
                    tile.shapesOrImage(projection),
                    placement,
                    object.element(),
                    tile.shapes().isEmpty() ? BY_PROPERTY : BY_SHAPES));
        }
    }

    /** A spawn point is often marked with a character's picture, whose collision shape must not become a wall. */
    private boolean blocksAsATile(
            TiledObject object, Tilesets.Traits tile, String className, Map<String, String> values)
            throws MapException {
        if (places.isSpawn(object.name()) || places.isSpawn(className)) {
            return false;
        }
        if (tile.shapes().isEmpty()) {
            return "true".equalsIgnoreCase(values.get(Tilesets.COLLIDES));
        }
        Properties own = new Properties(context.project, limits, object.element());
        object.addPropertiesTo(own);
        return !"false".equalsIgnoreCase(own.values().get(Tilesets.COLLIDES));
    }

    /** A tile object hangs from its bottom left, or bottom centre if isometric, unless its tileset says otherwise. */
    private AffineTransform imagePlacement(TiledObject object, TileImage image, Element tileset) throws MapException {
        double width = object.number("width", 0);
        double height = object.number("height", 0);
        width = width == 0 ? image.width(projection) : width;
        height = height == 0 ? image.height(projection) : height;
        String anchor = tileset.text("objectalignment");
        if (anchor.isEmpty() || anchor.equals("unspecified")) {
            anchor = projection.isIsometric() ? "bottom" : "bottomleft";
        }
        AffineTransform placement = AffineTransform.getTranslateInstance(
                anchor.endsWith("left") ? 0 : anchor.endsWith("right") ? -width : -width / 2,
                anchor.startsWith("top") ? height : anchor.startsWith("bottom") ? 0 : height / 2);
        placement.concatenate(image.inBox(object.flaggedGid(), width, height, projection));
        return placement;
    }
}
