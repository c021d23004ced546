package dev.plesio.server.core.entity;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Vec3;

/**
 * The motion with which the server puts an entity at a position at once: a teleport, or a stop. A {@link Motion#walkMs}
 * of zero would mean that a client made the motion, so it has the shortest duration above that.
 */
public final class InstantMotion {
    public static final int WALK_MS = 1;

    private InstantMotion() {}

    public static Motion at(long timeMs, Vec3 position) {
        return Motion.standing(timeMs, position).withWalkMs(WALK_MS);
    }

    public static boolean isInstant(Motion motion) {
        return motion.walkMs() == WALK_MS;
    }
}
