package dev.plesio.protocol.terrain;

/**
 * The box of a solid entity.
 *
 * @param id the entity's
 * @param open whether it lets everything pass for now, as an open gate does. It still takes up its spot.
 * @param sinceMs the world time from which it has blocked, or zero if it was there all along. A client has the time at which it was told.
 */
public record Solid(long id, Box box, boolean open, long sinceMs) {
    /** The longest side that a box may have. */
    public static final int MAX_SIDE_M = 16;
}
