package dev.plesio.server.maps.input;

import dev.plesio.server.maps.tiled.Element;

/**
 * Counts what one map, with the files that it refers to, has used of its limits. Together the limits keep any input
 * within a few seconds and a heap of 256 MB.
 */
public final class MapLimits {
    public static final long MAX_BYTES = 64L << 20;
    public static final int MAX_DEPTH = 64;

    /** A map that comes near several of the other limits at once would not fit the heap. */
    private static final long MAX_MEMORY_BYTES = 160L << 20;

    /** One character outside Latin-1 makes all of its string take two bytes each. */
    private static final int CHAR_BYTES = 2;

    private final long[] used = new long[Limit.values().length];
    private long chars;
    private long memoryBytes;

    /** Counts characters of the files, and returns whether they are within the limit. */
    boolean admitsChars(long count) {
        chars += count;
        memoryBytes += CHAR_BYTES * count;
        return chars <= MAX_BYTES;
    }

    /** Counts more of something. If that is too many, it refuses the map at this element. */
    @SuppressWarnings("EnumOrdinal") // Drawing counts each of its rows, which an EnumMap would box.
    public void spend(Limit limit, long count, Element at) {
        if (count > limit.max - used[limit.ordinal()]) {
            throw at.refuse(limit.refusal());
        }
        used[limit.ordinal()] += count;
        memoryBytes += limit.bytes * count;
        if (memoryBytes > MAX_MEMORY_BYTES) {
            throw at.refuse("the map would take over " + (MAX_MEMORY_BYTES >> 20)
                    + " MB of memory; use fewer objects or shorter texts, and compress the tile layers");
        }
    }
}
