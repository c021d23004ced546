package dev.plesio.game;

/**
 * One entity in a {@linkplain Kind#seat seat} of another.
 *
 * @param driving whether the rider took the seat with {@link Player#drive}
 */
public record Ride(long rider, long carrier, String seat, boolean driving) {}
