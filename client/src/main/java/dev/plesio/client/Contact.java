package dev.plesio.client;

import dev.plesio.protocol.terrain.Vec3;

/**
 * A player on this client's remote list, as of about a second ago.
 *
 * @param position means nothing while the player is offline
 */
public record Contact(long id, boolean online, Vec3 position, State state) {}
