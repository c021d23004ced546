package dev.plesio.server.maps.tiled;

import dev.plesio.server.maps.geometry.Outline;
import dev.plesio.server.maps.geometry.Projection;
import dev.plesio.server.maps.geometry.TileImage;
import dev.plesio.server.maps.input.Limit;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.awt.geom.AffineTransform;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The tilesets of one map or template. They give the properties and shapes of the tile that a global id refers to. */
final class Tilesets {
    /** The top four bits of a global id flip and rotate the tile. */
    static final int ID_BITS = 0x0FFF_FFFF;

    private static final int MAX_TILESETS = 4096;

    /** The property that makes a tile block. */
    static final String COLLIDES = "collides";

    /**
     * What a tileset says about one of its tiles.
     *
     * @param shapes its collision shapes that have an area, in the pixels of its image
     * @param shapeBounds the box around those
     */
    record TileInfo(
            boolean collides,
            List<Outline> shapes,
            Rectangle2D shapeBounds,
            TileImage image,
            String className,
            @Nullable Element properties) {
        static final TileInfo NONE = plain(TileImage.UNKNOWN);

        static TileInfo plain(TileImage image) {
            return new TileInfo(false, List.of(), new Rectangle2D.Double(), image, "", null);
        }

        /** Old JSON files describe a tile in two places. */
        TileInfo merge(TileInfo other) {
            TileInfo shaped = shapes.isEmpty() ? other : this;
            return new TileInfo(
                    collides || other.collides,
                    shaped.shapes,
                    shaped.shapeBounds,
                    properties == null ? image : other.image,
                    className.isEmpty() ? other.className : className,
                    properties == null ? other.properties : properties);
        }

        List<Outline> shapesOrImage(Projection map) {
            return shapes.isEmpty() ? List.of(image.outline(map)) : shapes;
        }
    }

    private record Tileset(TileInfo plain, Int2ObjectMap<TileInfo> tiles) {}

    /** Builds the tilesets of a map and its templates, which share those that they have in common. */
    static final class Loader {
        private final TiledContext context;
        private final Map<Element, Tileset> byRoot = new HashMap<>();
        private final Map<Element, Tilesets> byOwner = new HashMap<>();
        private final Map<String, Boolean> collidesByClass = new HashMap<>();

        Loader(TiledContext context) {
            this.context = context;
        }

        Tilesets of(Element owner) {
            return byOwner.computeIfAbsent(owner, this::readAll);
        }

        private Tilesets readAll(Element owner) {
            SortedMap<Integer, Tileset> byFirstGid = new TreeMap<>();
            for (Element entry : owner.children("tileset")) {
                if (byFirstGid.size() == MAX_TILESETS) {
                    throw entry.refuse("the map has over " + MAX_TILESETS + " tilesets; remove the unused ones");
                }
                long firstGid = entry.integer("firstgid");
                if (firstGid < 1 || firstGid > ID_BITS) {
                    throw entry.refuse("firstgid must be from 1 to " + ID_BITS + ", not " + firstGid);
                }
                // A source that starts with ":/" is built into the editor, as its automapping tiles are.
                boolean external = entry.has("source") && !entry.text("source").startsWith(":/");
                Element root = external ? context.files().follow(entry, "source", "tileset") : entry;
                byFirstGid.put((int) firstGid, byRoot.computeIfAbsent(root, this::read));
            }
            return new Tilesets(byFirstGid);
        }

        private Tileset read(Element root) {
            TileImage image = TileImage.of(root);
            Element grid = root.child("grid");
            Int2ObjectMap<TileInfo> tiles = new Int2ObjectOpenHashMap<>(0);
            for (Element tile : root.children("tile")) {
                tiles.merge((int) tile.integer("id"), readTile(tile, image.forTile(tile), grid), TileInfo::merge);
            }
            return new Tileset(TileInfo.plain(image), tiles);
        }

        private TileInfo readTile(Element tile, TileImage image, @Nullable Element grid) {
            context.limits().spend(Limit.TILES, 1, tile);
            List<Outline> shapes = new ArrayList<>();
            for (Element group : tile.children("objectgroup")) {
                for (Element element : group.children("object")) {
                    TiledObject object = TiledObject.of(element, context);
                    Outline outline = object.outline(context.limits());
                    if (object.canBlock() && outline.hasExtent()) {
                        context.limits().spend(Limit.TILES, 1, element);
                        shapes.add(outline.transformed(placement(object, image, grid)));
                    }
                }
            }
            Rectangle2D shapeBounds = shapes.stream()
                    .map(Outline::bounds)
                    .reduce(Rectangle2D::createUnion)
                    .orElse(TileInfo.NONE.shapeBounds);
            return new TileInfo(
                    collides(tile),
                    List.copyOf(shapes),
                    shapeBounds,
                    image,
                    tile.className(),
                    tile.child("properties"));
        }

        /** A tileset with an isometric grid has its shapes drawn on that, with one cell at the bottom of the image. */
        private static AffineTransform placement(TiledObject shape, TileImage image, @Nullable Element grid) {
            AffineTransform placement = new AffineTransform();
            AffineTransform toScreen = new AffineTransform();
            if (grid != null && grid.text("orientation").equals("isometric")) {
                double width = Math.max(1, grid.number("width", 1));
                double height = Math.max(1, grid.number("height", 1));
                toScreen = Projection.isometricToScreen(width, height);
                placement.translate(width / 2, Math.max(0, image.height()) - height);
            }
            double[] position = {shape.number("x", 0), shape.number("y", 0)};
            toScreen.transform(position, 0, position, 0, 1);
            placement.translate(position[0], position[1]);
            placement.rotate(Math.toRadians(shape.number("rotation", 0)));
            placement.concatenate(toScreen);
            return placement;
        }

        private boolean collides(Element tile) {
            for (Element properties : tile.children("properties")) {
                for (Element property : properties.children("property")) {
                    if (property.text("name").equals(COLLIDES)) {
                        return property.text("value").equalsIgnoreCase("true");
                    }
                }
            }
            return collidesByClass.computeIfAbsent(tile.className(), className -> {
                Properties defaults = new Properties(tile, context);
                defaults.addDefaultsOf(className);
                return Boolean.parseBoolean(defaults.values().get(COLLIDES));
            });
        }
    }

    private final int[] firstGids;
    private final Tileset[] tilesets;

    private Tilesets(SortedMap<Integer, Tileset> byFirstGid) {
        firstGids = byFirstGid.keySet().stream().mapToInt(Integer::intValue).toArray();
        tilesets = byFirstGid.values().toArray(Tileset[]::new);
    }

    /** Goes by each tileset's first id alone, because old tilesets have no tile count, and the images may be absent. */
    TileInfo tile(int gid) {
        int found = Arrays.binarySearch(firstGids, gid);
        int index = found >= 0 ? found : -found - 2;
        return index < 0
                ? TileInfo.NONE
                : tilesets[index].tiles.getOrDefault(gid - firstGids[index], tilesets[index].plain);
    }

    boolean isFirstTile(int gid) {
        return Arrays.binarySearch(firstGids, gid) >= 0;
    }
}
