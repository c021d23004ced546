package dev.plesio.server.maps.input;

import dev.plesio.server.maps.MapException;
import dev.plesio.server.maps.tiled.Element;

/**
 * Counts what one map, with the files that it refers to, has used of its limits. Together the limits keep any input
 * within a few seconds and a heap of 256 MB.
 */
public final class MapLimits {
    public static final long MAX_BYTES = 64L << 20;
    private static final int MAX_VALUES = 1_000_000;
    public static final int MAX_DEPTH = 64;
    public static final int MAX_NAME_CHARS = 1024;
    public static final int MAX_TILESETS = 4096;
    public static final int MAX_LINKS = 10_000;
    public static final int MAX_MAPS = 10_000;
    static final int MAX_POINTS = 1_000_000;
    public static final long MAX_CELLS = 8L * 4096 * 4096;
    private static final long MAX_FILL_STEPS = 100_000_000;
    private static final long MAX_MATCH_STEPS = 200_000_000;
    private static final int MAX_PROPERTY_CHARS = 32_000_000;

    /** About what an entry of a place's properties takes in memory, besides its text. */
    private static final int CHARS_PER_PROPERTY = 100;

    /** A map that comes near several of the other limits at once would not fit the heap. */
    private static final long MAX_MEMORY_BYTES = 160L << 20;

    // About what each takes in memory. One character outside Latin-1 makes all of its string take two bytes each.
    private static final int CHAR_BYTES = 2;
    private static final int VALUE_BYTES = 56;
    private static final int ELEMENT_BYTES = 80;
    private static final int POINT_BYTES = 16;
    private static final int CORNER_BYTES = 48;
    private static final int TILE_BYTES = 120;
    private static final int CHUNK_BYTES = 200;
    private static final int OBJECT_BYTES = 300;

    private long memoryBytes;
    private long bytes;
    private long values;
    private long points;
    private long cells;
    private long fillSteps;
    private long matchSteps;
    private long propertyChars;

    /**
     * Counts characters, and returns whether they are within the limit. A Reader cannot throw a {@link MapException}.
     */
    boolean admitsBytes(long count) {
        bytes += count;
        memoryBytes += CHAR_BYTES * count;
        return bytes <= MAX_BYTES;
    }

    /** Counts steps of pattern matching, and returns whether they are within the limit. */
    boolean admitsMatchSteps(long count) {
        matchSteps += count;
        return matchSteps <= MAX_MATCH_STEPS;
    }

    public void spendElement(Element element) throws MapException {
        memoryBytes += ELEMENT_BYTES;
        spendValues(1, element);
    }

    /** Counts an object that is kept as a place or a wall. */
    public void spendObject(Element object) throws MapException {
        spendMemory(OBJECT_BYTES, object);
    }

    /** Counts a tile's entry in a tileset, or one of its shapes. */
    public void spendTile(Element tile) throws MapException {
        spendMemory(TILE_BYTES, tile);
    }

    /** Counts the outline of a place. */
    public void spendCorners(int count, Element at) throws MapException {
        spendMemory((long) CORNER_BYTES * count, at);
    }

    public void spendValues(int count, Element at) throws MapException {
        values += count;
        if (values > MAX_VALUES) {
            throw at.refuse("the map has over " + MAX_VALUES
                    + " elements and attributes; use fewer objects, tile properties or chunks");
        }
        spendMemory((long) VALUE_BYTES * count, at);
    }

    public void spendPoints(int count, Element at) throws MapException {
        points += count;
        if (points > MAX_POINTS) {
            throw at.refuse("the map's polygons have over " + MAX_POINTS + " points; simplify them");
        }
        spendMemory((long) POINT_BYTES * count, at);
    }

    /** Counts one layer or chunk. */
    public void spendCells(long count, Element at) throws MapException {
        spendMemory(CHUNK_BYTES, at);
        cells += count;
        if (cells > MAX_CELLS) {
            throw at.refuse("the tile layers have over " + MAX_CELLS + " cells in all; merge or remove some");
        }
    }

    public void spendFillSteps(long count, Element at) throws MapException {
        fillSteps += count;
        if (fillSteps > MAX_FILL_STEPS) {
            throw at.refuse(
                    "the shapes that block are too many and too large; paint a collision layer with tiles of the grid's size instead");
        }
    }

    /** An inherited property counts again for each object. */
    public void spendProperty(int chars, Element at) throws MapException {
        propertyChars += CHARS_PER_PROPERTY + chars;
        if (propertyChars > MAX_PROPERTY_CHARS) {
            throw at.refuse("the objects' properties, with those of their templates and tiles, are too many or too"
                    + " long; keep such data in a file of the game's own");
        }
        spendMemory(CHARS_PER_PROPERTY + chars, at);
    }

    private void spendMemory(long count, Element at) throws MapException {
        memoryBytes += count;
        if (memoryBytes > MAX_MEMORY_BYTES) {
            throw at.refuse("the map would take over " + (MAX_MEMORY_BYTES >> 20)
                    + " MB of memory; use fewer objects or shorter texts, and compress the tile layers");
        }
    }

    public static void checkDepth(int depth, Element at) throws MapException {
        if (depth > MAX_DEPTH) {
            throw at.refuse("this is nested over " + MAX_DEPTH + " levels deep; flatten the groups");
        }
    }
}
