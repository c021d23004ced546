package dev.plesio.server.maps.tiled;

import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.MapOptions;
import dev.plesio.server.maps.geometry.Outline;
import dev.plesio.server.maps.geometry.Projection;
import dev.plesio.server.maps.geometry.TileArea;
import dev.plesio.server.maps.input.MapLimits;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The places of one Tiled map, in metres. */
final class Places {
    /** In a layer with more cells than this, only every second, third or nth cell becomes a spawn point. */
    private static final int MAX_SPAWNS_IN_LAYER = 1024;

    private final Projection projection;
    private final SpawnPlaces spawnPlaces;
    private final double tileSizeM;
    private final MapLimits limits;
    private final List<Place> places = new ArrayList<>();

    Places(Projection projection, MapOptions options, MapLimits limits) {
        this.projection = projection;
        this.spawnPlaces = options.spawnPlaces();
        this.tileSizeM = options.tileSizeCm() / 100.0;
        this.limits = limits;
    }

    List<Place> list() {
        return places;
    }

    /** The usual names always count, so that a map has the same walls and places whatever the settings say. */
    boolean isSpawn(String nameOrClass) {
        return SpawnPlaces.USUAL.includes(nameOrClass) || spawnPlaces.includes(nameOrClass);
    }

    void add(String name, String className, Outline outline, Map<String, String> properties, Element source)
            throws MapException {
        Rectangle2D box = outline.bounds();
        List<Vec3> corners = new ArrayList<>();
        if (!outline.isBox()) {
            double[] points = outline.corners(projection.stepX());
            limits.spendCorners(points.length / 2, source);
            for (int i = 0; i < points.length; i += 2) {
                corners.add(inMetres(points[i], points[i + 1]));
            }
        }
        Vec3 size = inMetres(box.getWidth(), box.getHeight());
        places.add(new Place(
                name,
                className,
                inMetres(box.getCenterX(), box.getCenterY()),
                size.x(),
                size.y(),
                properties,
                corners));
    }

    /** If a tile layer has a spawn point's name, adds a place of that name for each of its cells. */
    void addTiles(Layer layer, List<Chunk> chunks) throws MapException {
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
                    limits.spendObject(layer.element());
                    Point2D centre = projection.centre(x, y, layer);
                    Rectangle2D box = projection.bounds(new TileArea(x, y, x + 1, y + 1), layer);
                    Vec3 size = inMetres(box.getWidth(), box.getHeight());
                    places.add(new Place(
                            layer.name(), "", inMetres(centre.getX(), centre.getY()), size.x(), size.y(), Map.of()));
                }
            });
        }
    }

    private Vec3 inMetres(double x, double y) {
        return Vec3.of(x / projection.stepX() * tileSizeM, y / projection.stepY() * tileSizeM);
    }
}
