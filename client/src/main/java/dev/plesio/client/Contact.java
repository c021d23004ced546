package dev.plesio.client;

import dev.plesio.protocol.terrain.Vec3;

/**
 * A player on this client's remote list (its presence subscriptions, such as friends), as of about a second ago.
 *
 * @param position meaningless while the player is offline
 */
public record Contact(long id, boolean online, Vec3 position, State state) {}
