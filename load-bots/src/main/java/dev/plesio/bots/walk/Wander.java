package dev.plesio.bots.walk;

import dev.plesio.protocol.terrain.Vec3;
import java.util.random.RandomGenerator;

/**
 * Takes a new heading every one to three seconds. At a wall it reverses, which keeps the bots evenly
 * spread; picking another heading there would thin them out along the walls.
 */
public final class Wander implements PathGenerator {
    private static final double MIN_STRIDE_S = 1;
    private static final double MAX_STRIDE_S = 3;
    private static final int MAX_LEGS = 3;
    private static final long BOXED_IN_PAUSE_NS = 100_000_000;

    /** A boundary that limits a stride, besides the walls. */
    interface Fence {
        Fence NONE = (from, heading) -> Double.POSITIVE_INFINITY;

        double distance(Vec3 from, Vec3 heading);
    }

    private final BotMap map;
    private final RandomGenerator random;
    private final Fence fence;

    public Wander(BotMap map, RandomGenerator random) {
        this(map, random, Fence.NONE);
    }

    Wander(BotMap map, RandomGenerator random, Fence fence) {
        this.map = map;
        this.random = random;
        this.fence = fence;
    }

    @Override
    public Vec3 start() {
        return map.ground().randomPoint(random);
    }

    @Override
    public void extend(TimedPath.Builder walk) {
        long startNs = walk.endNs();
        Vec3 heading = BotMap.randomHeading(random);
        double leftM = map.speed() * random.nextDouble(MIN_STRIDE_S, MAX_STRIDE_S);
        for (int leg = 0; leg < MAX_LEGS && leftM > 0; leg++) {
            Vec3 from = walk.end();
            double lengthM = map.reach(from, heading, Math.min(leftM, fence.distance(from, heading)));
            if (lengthM > 0) {
                walk.walkTo(from.plus(heading.times(lengthM)), map.speed());
            }
            leftM -= lengthM;
            heading = heading.times(-1);
        }
        if (walk.endNs() < startNs + BOXED_IN_PAUSE_NS) {
            walk.standUntil(startNs + BOXED_IN_PAUSE_NS);
        }
    }
}
