package dev.plesio.game;

/**
 * The recipient or channel that a client has chosen for a message.
 *
 * @param player the one recipient of a {@code REMOTE} message. Zero means everyone whom the sender follows. It is also
 *     zero in other scopes.
 * @param channel the channel of a {@code GLOBAL} message. Empty means everyone. It is also empty in other scopes.
 */
public record Address(long player, String channel) {}
