package dev.plesio.testkit.sim.client;

import dev.plesio.protocol.level.Ballistic;
import dev.plesio.protocol.level.LevelGeometry;
import dev.plesio.protocol.terrain.Vec3;
import org.jspecify.annotations.Nullable;

/** Stands in for a game's engine in a 3D level: an avatar that is not walking jumps, falls and lands. */
final class LevelMover {
    /** A path's waypoints may be this far above the floor. */
    private static final double STANDING_M = 0.25;

    private @Nullable Ballistic airborne;
    private boolean flying;

    void jump(Vec3 feet, Vec3 velocity) {
        flying = false;
        airborne = Ballistic.from(feet, velocity);
    }

    /** Sets whether the avatar stays where it is in the air, and ends any jump. */
    void setFlying(boolean value) {
        flying = value;
        airborne = null;
    }

    /** The server has moved the avatar. */
    void interrupt() {
        airborne = null;
    }

    boolean isAirborne() {
        return airborne != null;
    }

    Vec3 step(Vec3 feet, double seconds, LevelGeometry level) {
        if (airborne == null && (flying || level.supportAt(feet, STANDING_M, null) != null)) {
            return feet;
        }
        Ballistic next = Ballistic.from(feet, airborne == null ? Vec3.ZERO : airborne.velocity())
                .after(seconds, level);
        airborne = next.landed() ? null : next;
        return next.feet();
    }
}
