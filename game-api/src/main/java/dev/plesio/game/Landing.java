package dev.plesio.game;

/**
 * The end of a player's jump or fall, as an {@linkplain Kind#onLand onLand rule} sees it. The server works both values
 * out from the heights of verified moves, and not from the velocity that a client claims.
 *
 * @param speed that of a free fall from this height, in metres a second
 * @param heightM from the highest point since the player last stood, down to the floor
 */
public record Landing(double speed, double heightM) {}
