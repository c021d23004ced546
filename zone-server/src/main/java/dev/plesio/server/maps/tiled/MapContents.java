package dev.plesio.server.maps.tiled;

import dev.plesio.server.maps.Convention;
import dev.plesio.server.maps.geometry.Outline;
import dev.plesio.server.maps.geometry.Projection;
import dev.plesio.server.maps.geometry.TileArea;
import dev.plesio.server.maps.input.Limit;
import java.awt.geom.AffineTransform;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Goes through the layers of maps, and decides what in them is a wall, and what is a place. */
record MapContents(TiledContext context, Tilesets.Loader tilesets, Walls walls, Places places) {
    static TileArea header(Element map) {
        return new TileArea(0, 0, map.integer("width"), map.integer("height"));
    }

    /** Adds a map, given as the group around its layers. Returns its extent, in its own tile coordinates. */
    TileArea add(Layer root) {
        Element map = root.element();
        boolean infinite = map.flag("infinite");
        if (!infinite) {
            header(map).checkSize(map.where());
        }
        Tilesets tiles = tilesets.of(map);
        Projection grid = root.projection();
        TileArea used = TileArea.EMPTY;
        for (Layer layer : root.descendants(context.options().collisionLayers())) {
            context.warnings().noteLayer(layer.name());
            if (layer.element().tag().equals("layer")) {
                List<Chunk> chunks = Chunk.allOf(layer, map, context.limits());
                places.addTiles(layer, chunks);
                Projection own = layer.projection();
                for (Chunk chunk : chunks) {
                    walls.add(chunk, tiles);
                    used = used.union(own.equals(grid) ? chunk.area() : grid.tilesUnder(own.bounds(chunk.area())));
                }
            }
            for (Element object : layer.element().children("object")) {
                used = used.union(addObject(TiledObject.of(object, context), layer, root));
            }
        }
        // An infinite map's header does not say where its tiles are, so it is used only for an empty map.
        TileArea area = infinite && !used.isEmpty() ? used : header(map);
        area.checkSize(map.where());
        return area;
    }

    /** Returns the map's tiles under the object if it is a collision object, and none otherwise. */
    private TileArea addObject(TiledObject object, Layer layer, Layer root) {
        int gid = object.gid();
        Tilesets.TileInfo tile = tilesets.of(object.gidOwner(root.element())).tile(gid);
        String className = object.className().isEmpty() ? tile.className() : object.className();
        Properties properties = new Properties(object.element(), context);
        properties.add(tile.properties());
        object.addPropertiesTo(properties);
        boolean hasShapes = !tile.shapes().isEmpty();
        boolean isWall = className.strip().equalsIgnoreCase("collision");
        boolean isCollision = (layer.isCollision() || isWall) && (gid != 0 || object.canBlock());
        boolean isPlace = !object.name().isBlank() || !(className.isBlank() || isWall) || !properties.isEmpty();
        if (!isCollision && !isPlace && !hasShapes) {
            return TileArea.EMPTY;
        }
        context.limits().spend(Limit.OBJECTS, 1, object.element());
        properties.addDefaultsOf(className);
        Map<String, String> values = properties.values();
        Projection projection = layer.projection();
        AffineTransform placement = object.placement(tile.image(), projection);
        Outline unplaced =
                gid == 0 ? object.outline(context.limits()) : tile.image().outline(projection);
        Outline outline = unplaced.transformed(placement);
        if (isPlace) {
            places.add(object, className, outline, values);
        }
        List<Outline> shapes = hasShapes ? tile.shapes() : List.of(unplaced);
        if (isCollision && outline.hasExtent()) {
            Set<Convention> conventions =
                    hasShapes ? Set.of(Convention.OBJECTS, Convention.SHAPES) : Set.of(Convention.OBJECTS);
            walls.add(new Walls.Obstacle(shapes, placement, object.element(), conventions));
            return root.projection().tilesUnder(outline.bounds());
        }
        // A spawn point is often marked with a character's picture, whose collision shape must not become a wall.
        if (gid != 0
                && !places.isSpawn(object.name())
                && !places.isSpawn(className)
                && (hasShapes ? !optsOut(object) : Boolean.parseBoolean(values.get(Tilesets.COLLIDES)))) {
            Convention convention = hasShapes ? Convention.SHAPES : Convention.PROPERTY;
            walls.add(new Walls.Obstacle(shapes, placement, object.element(), Set.of(convention)));
        }
        return TileArea.EMPTY;
    }

    /** Whether the object itself, or its template, says that it does not collide. */
    private boolean optsOut(TiledObject object) {
        Properties own = new Properties(object.element(), context);
        object.addPropertiesTo(own);
        return "false".equalsIgnoreCase(own.values().get(Tilesets.COLLIDES));
    }
}
