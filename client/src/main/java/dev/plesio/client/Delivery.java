package dev.plesio.client;

/**
 * How a message came.
 *
 * @param sender the player who sent it, or zero if the rules did
 * @param channel for a global message, its channel; otherwise, and for one to everyone, empty
 * @param direct whether it came straight from its sender, unseen by the server
 */
public record Delivery(long sender, String channel, boolean direct, Playback playback) {}
