package dev.plesio.server.maps.geometry;

import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Tile;
import dev.plesio.server.maps.MapException;
import java.awt.geom.Rectangle2D;
import java.util.BitSet;

/** A rectangle of tiles, from its first column and row up to but not including its end. */
public record TileArea(long minX, long minY, long endX, long endY) {
    public static final TileArea EMPTY = new TileArea(0, 0, 0, 0);

    /** Far off any map, and small enough that sums of such numbers do not overflow. */
    private static final double FAR = 1e15;

    /** One tile. */
    public static TileArea of(long x, long y) {
        return new TileArea(x, y, x + 1, y + 1);
    }

    public static TileArea of(Terrain terrain) {
        return new TileArea(0, 0, terrain.width(), terrain.height()).moved(terrain.minX(), terrain.minY());
    }

    /** The tiles that a box touches. A box without width or height still touches one. */
    public static TileArea under(Rectangle2D box, double tileWidth, double tileHeight) {
        long minX = clamp(Math.floor(box.getMinX() / tileWidth));
        long minY = clamp(Math.floor(box.getMinY() / tileHeight));
        return new TileArea(
                minX,
                minY,
                Math.max(minX + 1, clamp(Math.ceil(box.getMaxX() / tileWidth))),
                Math.max(minY + 1, clamp(Math.ceil(box.getMaxY() / tileHeight))));
    }

    private static long clamp(double tiles) {
        return (long) Math.max(-FAR, Math.min(FAR, tiles));
    }

    public long width() {
        return endX - minX;
    }

    public long height() {
        return endY - minY;
    }

    /** The number of tiles in an area that is not too large. */
    public int count() {
        return (int) (width() * height());
    }

    /** The width and height, written for users. */
    public String size() {
        return width() + " x " + height();
    }

    /** The box that these tiles fill. */
    Rectangle2D box(double tileWidth, double tileHeight) {
        return new Rectangle2D.Double(
                (double) minX * tileWidth,
                (double) minY * tileHeight,
                (double) width() * tileWidth,
                (double) height() * tileHeight);
    }

    public boolean isEmpty() {
        return width() <= 0 || height() <= 0;
    }

    /** The smallest rectangle around both. */
    public TileArea union(TileArea other) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        return new TileArea(
                Math.min(minX, other.minX),
                Math.min(minY, other.minY),
                Math.max(endX, other.endX),
                Math.max(endY, other.endY));
    }

    /** The tiles that both have. */
    TileArea intersection(TileArea other) {
        TileArea common = new TileArea(
                Math.max(minX, other.minX),
                Math.max(minY, other.minY),
                Math.min(endX, other.endX),
                Math.min(endY, other.endY));
        return common.isEmpty() ? EMPTY : common;
    }

    public TileArea moved(long x, long y) {
        return new TileArea(minX + x, minY + y, endX + x, endY + y);
    }

    public boolean isTooLarge() {
        return (double) width() * (double) height() > Terrain.MAX_TILES;
    }

    public boolean contains(long x, long y) {
        return x >= minX && x < endX && y >= minY && y < endY;
    }

    /** The tile's bit in a terrain's walls. */
    public int bit(long x, long y) {
        return (int) ((y - minY) * width() + (x - minX));
    }

    public Tile tile(int bit) {
        return new Tile((int) (minX + bit % width()), (int) (minY + bit / width()));
    }

    public void checkSize(String where) {
        if (isEmpty()) {
            throw new MapException(where, "the map is " + size() + " tiles; it needs at least one");
        }
        if (isTooLarge()) {
            throw new MapException(
                    where,
                    "the map spans " + size() + " tiles, over the limit of " + Terrain.MAX_TILES
                            + " (4096 x 4096); crop it, or remove what lies far from the rest");
        }
    }

    public Terrain toTerrain(BitSet blocked, int tileSizeCm, String where) {
        try {
            return new Terrain(
                    Math.toIntExact(minX), Math.toIntExact(minY), (int) width(), (int) height(), tileSizeCm, blocked);
        } catch (IllegalArgumentException | ArithmeticException problem) {
            throw new MapException(
                    where,
                    "the map reaches over " + (long) Terrain.MAX_REACH_M
                            + " m from the origin; move it closer, or lower world.tile-size",
                    problem);
        }
    }
}
