package dev.plesio.protocol.motion;

import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The wall test between an extrapolated position and the position that a mover claims. Extrapolation may be off by the
 * dead-reckoning threshold, so when the mover rounds a corner, the straight line between the two can clip it. A short
 * path round that one corner then counts as clear. No accepted path passes through a wall.
 */
public final class CornerTolerance {
    private static final double MIN_DETOUR_M = 0.5;

    private CornerTolerance() {}

    public static boolean isClear(Vec3 from, Vec3 to, MotionRules rules, Terrain terrain) {
        return terrain.isClear(from, to) || corner(from, to, rules, terrain).isPresent();
    }

    /** The turning point of a clear L-shaped path, if that path is only slightly longer than the straight line. */
    public static Optional<Vec3> corner(Vec3 from, Vec3 to, MotionRules rules, Terrain terrain) {
        double detour = Math.abs(to.x() - from.x()) + Math.abs(to.y() - from.y()) - from.groundDistanceTo(to);
        if (detour > Math.max(MIN_DETOUR_M, 2 * rules.thresholdM())) {
            return Optional.empty();
        }
        return Stream.of(new Vec3(from.x(), to.y(), to.z()), new Vec3(to.x(), from.y(), to.z()))
                .filter(turn -> terrain.isClear(from, turn) && terrain.isClear(turn, to))
                .findFirst();
    }
}
