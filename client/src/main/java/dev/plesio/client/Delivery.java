package dev.plesio.client;

/**
 * One of the game's messages, and how it arrived.
 *
 * @param sender the id of the entity that sent it, or zero if the rules did. The sender may not be in view.
 * @param channel the channel of a global message. Empty for a message to everyone, and for other scopes.
 * @param important whether its route is important rather than minor
 * @param direct whether it came straight from a peer, unchecked by the server
 */
public record Delivery(
        State message, long sender, String channel, boolean important, boolean direct, Playback playback) {}
