package dev.plesio.protocol.motion;

import dev.plesio.protocol.level.LevelGeometry;
import dev.plesio.protocol.terrain.Physics;
import dev.plesio.protocol.terrain.Vec3;

/** Finds when a track in a 3D level runs into a wall, a floor or a solid. */
final class LevelSweep {
    /** A curve is swept as chords of this length. Under gravity, a chord is 3 mm off its parabola. */
    private static final int CHORD_MS = 50;

    private LevelSweep() {}

    /** The {@link Motion#stopMs} that keeps a track's body out of the level, or zero if it meets nothing. */
    static int hitMs(Track track, LevelGeometry geometry) {
        long startMs = track.motion().timeMs();
        int lengthMs = (int) (track.stopMs() - startMs);
        Vec3 from = track.motion().position();
        // A height that ends at the level's bounds has bent the line.
        double endZ = from.z() + track.motion().velocity().z() * lengthMs / 1000;
        boolean straight = track.motion().isStraight()
                && Math.abs(track.positionAt(startMs + lengthMs).z() - endZ) < 0.05;
        for (int fromMs = 0; fromMs < lengthMs; ) {
            int toMs = straight ? lengthMs : Math.min(lengthMs, fromMs + CHORD_MS);
            Vec3 to = track.positionAt(startMs + toMs);
            double hit = from.equals(to) ? Double.POSITIVE_INFINITY : geometry.sweep(from, to);
            if (hit <= 1) {
                double shortOfM = clearanceM(geometry.physics(), to.minus(from));
                return 1 + (int) Math.max(0, fromMs + (toMs - fromMs) * (hit - shortOfM / from.distanceTo(to)));
            }
            from = to;
            fromMs = toMs;
        }
        return 0;
    }

    /** A body's centre stops a radius short of a wall, and half its height short of a floor. */
    private static double clearanceM(Physics physics, Vec3 direction) {
        double vertical = Math.abs(direction.z()) / direction.distanceTo(Vec3.ZERO);
        return physics.bodyRadiusM() * (1 - vertical) + physics.bodyHeightM() / 2 * vertical;
    }
}
