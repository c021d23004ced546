package dev.plesio.game;

import dev.plesio.protocol.terrain.Vec3;

/**
 * A player's move, as an {@linkplain Rules#onMove onMove rule} sees it.
 *
 * @param from where the last accepted move started
 * @param to where this move starts, or the goal if the client has requested a server-authoritative walk
 * @param velocity the velocity from that point on, in metres a second
 */
public record Move(Vec3 from, Vec3 to, Vec3 velocity) {}
