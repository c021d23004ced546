package dev.plesio.server.maps.tiled;

import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.maps.geometry.Outline;
import dev.plesio.server.maps.geometry.Projection;
import dev.plesio.server.maps.geometry.TileArea;
import dev.plesio.server.maps.input.Limit;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The places of a Tiled map or world, in metres. */
record Places(Projection projection, TiledContext context, List<Place> list) {
    /** In a layer with more cells than this, only every second, third or nth cell becomes a spawn point. */
    private static final int MAX_SPAWNS_IN_LAYER = 1024;

    /** The usual names always count, so that a map has the same walls and places whatever the settings say. */
    boolean isSpawn(String nameOrClass) {
        return SpawnPlaces.USUAL.includes(nameOrClass)
                || context.options().spawnPlaces().includes(nameOrClass);
    }

    void add(TiledObject object, String className, Outline outline, Map<String, String> properties) {
        List<Vec3> corners = new ArrayList<>();
        if (!outline.isBox()) {
            double[] points = outline.corners(projection.stepX());
            context.limits().spend(Limit.CORNERS, points.length / 2, object.element());
            for (int i = 0; i < points.length; i += 2) {
                corners.add(inMetres(points[i], points[i + 1]));
            }
        }
        add(object.name(), className, outline.bounds(), properties, corners);
    }

    /** If a tile layer has a spawn point's name, adds a place of that name for each of its cells. */
    void addTiles(Layer layer, List<Chunk> chunks) {
        if (!isSpawn(layer.name())) {
            return;
        }
        long[] cells = {0};
        for (Chunk chunk : chunks) {
            chunk.forEachCell((x, y, gid) -> cells[0]++);
        }
        long stride = (cells[0] + MAX_SPAWNS_IN_LAYER - 1) / MAX_SPAWNS_IN_LAYER;
        for (Chunk chunk : chunks) {
            chunk.forEachCell((x, y, gid) -> {
                if (--cells[0] % stride == 0) {
                    context.limits().spend(Limit.OBJECTS, 1, layer.element());
                    add(layer.name(), "", layer.projection().bounds(TileArea.of(x, y)), Map.of(), List.of());
                }
            });
        }
    }

    private void add(String name, String type, Rectangle2D box, Map<String, String> properties, List<Vec3> corners) {
        Vec3 centre = inMetres(box.getCenterX(), box.getCenterY());
        Vec3 size = inMetres(box.getWidth(), box.getHeight());
        list.add(new Place(name, type, centre, size.x(), size.y(), properties, corners));
    }

    private Vec3 inMetres(double x, double y) {
        double tileSizeM = context.options().tileSizeCm() / 100.0;
        return Vec3.of(x / projection.stepX() * tileSizeM, y / projection.stepY() * tileSizeM);
    }
}
