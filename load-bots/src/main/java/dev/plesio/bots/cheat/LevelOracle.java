package dev.plesio.bots.cheat;

import dev.plesio.bots.cheat.CheatOracle.Claim;
import dev.plesio.protocol.level.LevelGeometry;
import dev.plesio.protocol.terrain.Physics;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;

/** The part of a {@link CheatOracle} for a 3D level. It allows what docs/levels.md says that a cheat can gain. */
record LevelOracle(LevelGeometry level, double maxSpeed, long clockErrorNs) {
    /** Anything this near may have held the cheater up. */
    private static final double SUPPORT_M = 0.6;

    private static final double MAX_LAUNCH_SLOPE = 2.5;
    private static final double HEIGHT_ALLOWANCE_M = 0.5;
    private static final double TIME_ALLOWANCE_S = 0.25;

    /** Whether the last move has passed through a triangle, or is higher than any jump from the last floor. */
    boolean isIllegal(List<Claim> claims) {
        int last = claims.size() - 1;
        Claim claim = claims.get(last);
        if (last > 0 && isBlocked(claims.get(last - 1).position(), claim.position())) {
            return true;
        }
        int stood = last;
        while (stood > 0 && level.supportAt(claims.get(stood).position(), SUPPORT_M, null) == null) {
            stood--;
        }
        // The cheater may have had that floor until its next move.
        long leftNs = claims.get(Math.min(last, stood + 1)).sentNs();
        double heightM = claim.position().z() - claims.get(stood).position().z();
        double slope = claims.stream()
                .map(each -> level.supportAt(each.position(), SUPPORT_M, null))
                .mapToDouble(support -> support == null ? 0 : support.slope())
                .max()
                .orElse(0);
        return heightM > highestAfter((claim.latestNs() - leftNs - clockErrorNs) / 1e9, slope);
    }

    /** For the highest jump from this slope. */
    private double highestAfter(double seconds, double slope) {
        Physics physics = level.physics();
        double launch = Math.max(physics.jumpSpeed() + maxSpeed / 2, Math.min(slope, MAX_LAUNCH_SLOPE) * maxSpeed);
        double fallingS = Math.max(0, seconds - launch / physics.gravity() - TIME_ALLOWANCE_S);
        return physics.stepM()
                + HEIGHT_ALLOWANCE_M
                + launch * launch / (2 * physics.gravity())
                - physics.gravity() * fallingS * fallingS / 2;
    }

    /** A step that only clips an edge may have gone over or under it. */
    private boolean isBlocked(Vec3 from, Vec3 to) {
        return level.sweep(from, to) <= 1
                && isBlockedVia(from, new Vec3(from.x(), from.y(), to.z()), to)
                && isBlockedVia(from, new Vec3(to.x(), to.y(), from.z()), to);
    }

    private boolean isBlockedVia(Vec3 from, Vec3 turn, Vec3 to) {
        return level.sweep(from, turn) <= 1 || level.sweep(turn, to) <= 1;
    }
}
