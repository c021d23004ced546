package dev.plesio.server.maps.input;

/** Something that a map may have only so many of, by their number or by the memory that they take. */
public enum Limit {
    ELEMENTS(80),
    /** Objects that are kept as a place or a wall. */
    OBJECTS(300),
    /** Entries of a tileset, and their shapes. */
    TILES(120),
    /** Tile layers, or the pieces of infinite ones. */
    CHUNKS(200),
    /** The corners of places. */
    CORNERS(48),
    VALUES(56, 1_000_000, "the map has over %d elements and attributes; use fewer objects, tile properties or chunks"),
    POINTS(16, 1_000_000, "the map's polygons have over %d points; simplify them"),
    CELLS(0, 8L * 4096 * 4096, "the tile layers have over %d cells in all; merge or remove some"),
    LINKS(0, 10_000, "the map names over %d tilesets and templates; use fewer"),
    MAPS(0, 10_000, "the world has over %d maps; join some"),
    MATCH_STEPS(0, 200_000_000, "this regexp takes too long to match; simplify it, or list the maps"),
    FILL_STEPS(
            0,
            100_000_000,
            "the shapes that block are too many and too large; paint a collision layer with tiles of the grid's size instead"),
    /** An inherited property counts again for each object. */
    PROPERTY_CHARS(
            1,
            32_000_000,
            "the objects' properties, with those of their templates and tiles, are too many or too long; keep such data"
                    + " in a file of the game's own");

    /** About what each one takes in memory. */
    final int bytes;

    final long max;
    private final String refusal;

    Limit(int bytes) {
        this(bytes, Long.MAX_VALUE, "");
    }

    Limit(int bytes, long max, String refusal) {
        this.bytes = bytes;
        this.max = max;
        this.refusal = refusal;
    }

    String refusal() {
        return refusal.formatted(max);
    }
}
