package dev.plesio.game;

import dev.plesio.protocol.terrain.Vec3;

/**
 * A move that a player wants to make.
 *
 * @param from where its last accepted move began
 * @param to where this one begins, or the goal of a walk that the server is asked to make
 * @param velocity how it goes on from there, in metres a second
 */
public record Move(Vec3 from, Vec3 to, Vec3 velocity) {}
