package dev.plesio.protocol.motion;

import dev.plesio.protocol.terrain.Box;
import dev.plesio.protocol.terrain.Solids;
import dev.plesio.protocol.terrain.Vec3;

/** Finds when a track runs into a solid. */
final class SolidSweep {
    /** A curve is followed in steps of this length while no solid is in reach. */
    private static final int STEP_MS = 32;

    /** The most that rounding a position can change it by, and a little more. */
    private static final double GAP_M = 0.02;

    private SolidSweep() {}

    /** The {@link Motion#stopMs} that keeps a track out of its terrain's solids, or zero if it meets none. */
    static int hitMs(Track track) {
        Solids solids = track.terrain().solids();
        long startMs = track.motion().timeMs();
        int lengthMs = (int) (track.stopMs() - startMs);
        if (track.isStraight()) {
            Vec3 from = track.motion().position();
            Vec3 to = track.positionAt(startMs + lengthMs);
            double hit = solids.firstHit(from, to);
            double speed = track.velocityAt(startMs).groundLength();
            return hit > 1 ? 0 : 1 + (int) Math.max(0, (hit * from.groundDistanceTo(to) - GAP_M) / speed * 1000);
        }
        // Chords would not do. A curve that bulged into a box would count as caught in it, and could leave on any side.
        double reachM = track.rules().maxSpeed() * STEP_MS / 1000 + GAP_M;
        for (int stepMs = 0; stepMs < lengthMs; stepMs += STEP_MS) {
            Vec3 from = track.positionAt(startMs + stepMs);
            int endMs = solids.block(Box.around(from, from, reachM)) ? stepMs + STEP_MS : stepMs;
            for (int ms = stepMs + 1; ms <= endMs; ms++) {
                Vec3 to = track.positionAt(startMs + ms);
                if (solids.firstHit(from, to) <= 1) {
                    return ms;
                }
                from = to;
            }
        }
        return 0;
    }
}
