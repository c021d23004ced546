package dev.plesio.bots.walk;

import dev.plesio.protocol.terrain.Vec3;

/** Keeps a bot's walk laid out a little ahead of the present, and forgets it a little behind. */
public final class Walker {
    /** Other threads read the walk at their own present, which may be this far from that of a thread that is late. */
    private static final long REACH_NS = 2_000_000_000L;

    private final Script script;
    private Walk walk;

    public Walker(Script script, long nowNs, Vec3 position) {
        this.script = script;
        this.walk = Walk.standing(nowNs, position);
    }

    /** The walk, extended if it would soon end. */
    public Walk walkAt(long nowNs) {
        if (walk.endNs() < nowNs + REACH_NS) {
            Walk.Builder longer = walk.extend(nowNs - REACH_NS);
            if (longer.endNs() < nowNs) {
                // Others have already been told that the bot stood at the end, so that stays true.
                longer.standUntil(nowNs);
            }
            while (longer.endNs() < nowNs + REACH_NS) {
                script.extend(longer);
            }
            walk = longer.build();
        }
        return walk;
    }

    /** Gives up the legs ahead, and carries on from a position. */
    public void restart(long nowNs, Vec3 position) {
        walk = Walk.standing(nowNs, position);
    }
}
