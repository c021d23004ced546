package dev.plesio.bots.cheat;

import dev.plesio.protocol.level.LevelGeometry;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;

/** Decides, by true time, which moves no server may accept. A server gets the benefit of any doubt. */
final class CheatOracle {
    /**
     * A move as it truly happened.
     *
     * @param sentNs when it left the bot
     * @param latestNs the latest time that a server may assume: its timestamp, or its answer's arrival if sooner
     * @param answeredNs the bot had answered a ping that left the server after this time
     */
    record Claim(Vec3 position, long sentNs, long latestNs, long answeredNs) {}

    /** The highest {@code verify.max-rewind} that a server can have. */
    private static final long MAX_REWIND_NS = 2_000_000_000;

    /** A move may be this much older than the pong before it. */
    private static final long PONG_GRACE_NS = 50_000_000;

    private final Terrain terrain;
    private final MotionRules rules;
    private final long clockErrorNs;

    /** The clock error is how far the bot's estimate of world time may shift during one attempt. */
    CheatOracle(Terrain terrain, MotionRules rules, long clockErrorNs) {
        this.terrain = terrain;
        this.rules = rules;
        this.clockErrorNs = clockErrorNs;
    }

    /** Whether the last of a sequence of moves is illegal. */
    boolean isIllegal(List<Claim> claims) {
        int last = claims.size() - 1;
        if (isBackdated(claims.get(last))) {
            return true;
        }
        double pathM = 0;
        for (int i = last - 1; i >= 0; i--) {
            pathM += claims.get(i).position.groundDistanceTo(claims.get(i + 1).position);
            double seconds = (claims.get(last).latestNs - claims.get(i).sentNs + clockErrorNs) / 1e9;
            if (pathM > rules.maxSpeed() * seconds + rules.allowanceM()) {
                return true;
            }
        }
        if (terrain.hasTriangles()) {
            return new LevelOracle(LevelGeometry.of(terrain), rules.maxSpeed(), clockErrorNs).isIllegal(claims);
        }
        return last > 0 && isThroughWall(claims.get(last - 1).position, claims.get(last).position);
    }

    private boolean isBackdated(Claim claim) {
        return claim.latestNs + clockErrorNs < Math.min(claim.sentNs - MAX_REWIND_NS, claim.answeredNs - PONG_GRACE_NS);
    }

    /** A step that only clips a corner may have gone round it, and is legal. */
    private boolean isThroughWall(Vec3 from, Vec3 to) {
        return !terrain.from(from).isClear(from, to)
                && !isClearVia(from, Vec3.of(from.x(), to.y()), to)
                && !isClearVia(from, Vec3.of(to.x(), from.y()), to);
    }

    private boolean isClearVia(Vec3 from, Vec3 turn, Vec3 to) {
        Terrain ground = terrain.from(from);
        return ground.isClear(from, turn) && ground.isClear(turn, to);
    }
}
