package dev.plesio.bots.lab;

import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.terrain.Terrain;
import java.util.BitSet;

/** The lab's world: a server's default timings, and no wall, edge or speed limit that a trace could reach. */
final class LabWorld {
    private static final double MAX_SPEED = 10_000;
    private static final int HEARTBEAT_MS = 5_000;
    private static final int PREDICTION_ERROR_MS = 50;
    private static final int SMOOTHING_TIME_MS = 200;

    /** Four tiles round the origin, each as large as a tile can be. */
    static final Terrain TERRAIN = new Terrain(-1, -1, 2, 2, (int) (Terrain.MAX_REACH_M * 100), new BitSet());

    /** The rules for extrapolating and drawing, neither of which uses the model or the threshold. */
    static final MotionRules RULES = new MotionRules(
            Model.FPW,
            MAX_SPEED,
            MAX_SPEED,
            2 * Terrain.MAX_REACH_M,
            0,
            HEARTBEAT_MS,
            PREDICTION_ERROR_MS,
            SMOOTHING_TIME_MS,
            300,
            4_000);

    private LabWorld() {}
}
