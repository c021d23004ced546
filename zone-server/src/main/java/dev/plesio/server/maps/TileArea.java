package dev.plesio.server.maps;

import dev.plesio.protocol.terrain.Terrain;
import java.util.BitSet;

/** A rectangle of tiles, from its first column and row up to but not including its end. */
record TileArea(long minX, long minY, long endX, long endY) {
    long width() {
        return endX - minX;
    }

    long height() {
        return endY - minY;
    }

    boolean isEmpty() {
        return width() <= 0 || height() <= 0;
    }

    /** The smallest rectangle around both. */
    TileArea with(TileArea other) {
        if (isEmpty() || other.isEmpty()) {
            return isEmpty() ? other : this;
        }
        return new TileArea(
                Math.min(minX, other.minX),
                Math.min(minY, other.minY),
                Math.max(endX, other.endX),
                Math.max(endY, other.endY));
    }

    boolean contains(long x, long y) {
        return x >= minX && x < endX && y >= minY && y < endY;
    }

    /** The tile's bit in a terrain's walls. */
    int bit(long x, long y) {
        return (int) ((y - minY) * width() + (x - minX));
    }

    void checkSize(String where) throws MapException {
        if (isEmpty()) {
            throw new MapException(where, "the map is " + width() + " x " + height() + " tiles; it needs at least one");
        }
        if ((double) width() * (double) height() > Terrain.MAX_TILES) {
            throw new MapException(
                    where,
                    "the map spans " + width() + " x " + height() + " tiles, over the limit of " + Terrain.MAX_TILES
                            + " (4096 x 4096); crop it, or remove what lies far from the rest");
        }
    }

    Terrain toTerrain(BitSet blocked, MapOptions options, String where) throws MapException {
        try {
            return new Terrain(
                    Math.toIntExact(minX),
                    Math.toIntExact(minY),
                    (int) width(),
                    (int) height(),
                    options.tileSizeCm(),
                    blocked);
        } catch (IllegalArgumentException | ArithmeticException problem) {
            throw new MapException(
                    where,
                    "the map reaches over " + (long) Terrain.MAX_REACH_M
                            + " m from the origin; move it closer, or lower world.tile-size",
                    problem);
        }
    }
}
