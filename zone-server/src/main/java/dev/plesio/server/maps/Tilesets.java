package dev.plesio.server.maps;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The tilesets of one map or template, which say what the tile behind a global id is like. */
final class Tilesets {
    /** The top four bits of a global id flip and rotate the tile. */
    static final int ID_BITS = 0x0FFF_FFFF;

    /** What a tileset says about one of its tiles. */
    record Traits(
            boolean collides,
            boolean shaped,
            String className,
            @Nullable Element properties) {
        static final Traits NONE = new Traits(false, false, "", null);

        Traits and(Traits other) {
            return new Traits(
                    collides || other.collides,
                    shaped || other.shaped,
                    className.isEmpty() ? other.className : className,
                    properties == null ? other.properties : properties);
        }
    }

    private record Tileset(Element root, Int2ObjectMap<Traits> tiles) {}

    /** Builds the tilesets of a map and its templates, which share those that they have in common. */
    static final class Loader {
        private final TiledFiles files;
        private final Budget budget;
        private final Map<Element, Tileset> byRoot = new HashMap<>();
        private final Map<Element, Tilesets> byOwner = new HashMap<>();

        Loader(TiledFiles files, Budget budget) {
            this.files = files;
            this.budget = budget;
        }

        Tilesets of(Element owner) throws MapException {
            Tilesets known = byOwner.get(owner);
            if (known != null) {
                return known;
            }
            SortedMap<Integer, Tileset> byFirstGid = new TreeMap<>();
            for (Element entry : owner.children("tileset")) {
                if (byFirstGid.size() == Budget.MAX_TILESETS) {
                    throw entry.refuse("the map has over " + Budget.MAX_TILESETS + " tilesets; remove the unused ones");
                }
                long firstGid = entry.whole("firstgid");
                if (firstGid < 1 || firstGid > ID_BITS) {
                    throw entry.refuse("firstgid must be from 1 to " + ID_BITS + ", not " + firstGid);
                }
                // A source that starts with ":/" is built into the editor, as its automapping tiles are.
                boolean external = entry.has("source") && !entry.text("source").startsWith(":/");
                byFirstGid.put((int) firstGid, read(external ? files.follow(entry, "source", "tileset") : entry));
            }
            Tilesets tilesets = new Tilesets(byFirstGid);
            byOwner.put(owner, tilesets);
            return tilesets;
        }

        private Tileset read(Element root) throws MapException {
            Tileset tileset = byRoot.get(root);
            if (tileset == null) {
                tileset = new Tileset(root, new Int2ObjectOpenHashMap<>(0));
                for (Element tile : root.children("tile")) {
                    Traits traits =
                            new Traits(collides(tile), hasShape(tile), tile.className(), tile.child("properties"));
                    tileset.tiles.merge((int) tile.whole("id"), traits, Traits::and);
                }
                byRoot.put(root, tileset);
            }
            return tileset;
        }

        private static boolean collides(Element tile) {
            return tile.children("properties").stream()
                    .flatMap(properties -> properties.children("property").stream())
                    .anyMatch(property -> property.text("name").equals("collides")
                            && property.text("value").equalsIgnoreCase("true"));
        }

        private boolean hasShape(Element tile) throws MapException {
            for (Element group : tile.children("objectgroup")) {
                for (Element object : group.children("object")) {
                    if (TiledObject.of(object, files, budget).outline(budget).hasArea()) {
                        return true;
                    }
                }
            }
            return false;
        }
    }

    private final int[] firstGids;
    private final Tileset[] tilesets;

    private Tilesets(SortedMap<Integer, Tileset> byFirstGid) {
        firstGids = byFirstGid.keySet().stream().mapToInt(Integer::intValue).toArray();
        tilesets = byFirstGid.values().toArray(Tileset[]::new);
    }

    Traits traits(int gid) {
        int index = indexOf(gid);
        return index < 0 ? Traits.NONE : tilesets[index].tiles.getOrDefault(gid - firstGids[index], Traits.NONE);
    }

    boolean isFirstTile(int gid) {
        return Arrays.binarySearch(firstGids, gid) >= 0;
    }

    @Nullable
    Element tilesetOf(int gid) {
        int index = indexOf(gid);
        return index < 0 ? null : tilesets[index].root;
    }

    /** By the first id alone: old tilesets do not count their tiles, and the images may be absent. */
    private int indexOf(int gid) {
        int found = Arrays.binarySearch(firstGids, gid);
        return found >= 0 ? found : -found - 2;
    }
}
