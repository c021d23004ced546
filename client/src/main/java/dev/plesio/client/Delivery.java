package dev.plesio.client;

/**
 * One of the game's messages, and how it came.
 *
 * @param sender the entity that sent it, or zero if the rules did. Its replica may not be there, yet or any more.
 * @param channel for a global message, its channel; otherwise, and for one to everyone, empty
 * @param important whether its route is important, and not minor
 * @param direct whether it came straight from its sender, unseen by the server
 */
public record Delivery(
        State message, long sender, String channel, boolean important, boolean direct, Playback playback) {}
