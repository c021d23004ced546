package dev.plesio.bots.walk;

import dev.plesio.protocol.terrain.Vec3;

/** Keeps a bot's path generated a little ahead of the present, and drops the part that is a little behind it. */
public final class PathLookahead {
    /** Other threads read the path at their own current time, which may be this far from a late thread's. */
    private static final long REACH_NS = 2_000_000_000L;

    private final PathGenerator generator;
    private TimedPath walk;

    public PathLookahead(PathGenerator generator, long nowNs, Vec3 position) {
        this.generator = generator;
        this.walk = TimedPath.standing(nowNs, position);
    }

    /** The path, extended if it would soon end. */
    public TimedPath walkAt(long nowNs) {
        if (walk.endNs() < nowNs + REACH_NS) {
            TimedPath.Builder longer = walk.extend(nowNs - REACH_NS);
            if (longer.endNs() < nowNs) {
                // Other threads have already read that the bot stood at the end, so that must stay true.
                longer.standUntil(nowNs);
            }
            while (longer.endNs() < nowNs + REACH_NS) {
                generator.extend(longer);
            }
            walk = longer.build();
        }
        return walk;
    }

    /** Discards the legs ahead, and continues from a position. */
    public void restart(long nowNs, Vec3 position) {
        walk = TimedPath.standing(nowNs, position);
    }
}
