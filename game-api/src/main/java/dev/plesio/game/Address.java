package dev.plesio.game;

/**
 * Where a client has sent a message.
 *
 * @param player for the remote scope, its one recipient; zero for the sender's whole remote list, and in other scopes
 * @param channel for the global scope, its channel; empty for everyone, and in other scopes
 */
public record Address(long player, String channel) {}
