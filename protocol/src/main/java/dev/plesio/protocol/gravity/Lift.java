package dev.plesio.protocol.gravity;

import dev.plesio.protocol.terrain.Vec3;

/** Where and when a mover in a 3D level needs no floor, because the game lets it fly or swim. */
@FunctionalInterface
public interface Lift {
    Lift NONE = (feet, timeMs) -> false;

    boolean holds(Vec3 feet, long timeMs);
}
