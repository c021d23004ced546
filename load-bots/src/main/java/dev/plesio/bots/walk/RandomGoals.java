package dev.plesio.bots.walk;

import dev.plesio.protocol.terrain.Vec3;
import java.util.random.RandomGenerator;

/** Walks the shortest path round the walls to one random goal after another. */
public final class RandomGoals implements PathGenerator {
    private static final double RANGE_TILES = 60;
    private static final int MAX_DRAWS = 32;

    private final BotMap map;
    private final RandomGenerator random;
    private final Wander wander;

    public RandomGoals(BotMap map, RandomGenerator random) {
        this.map = map;
        this.random = random;
        this.wander = new Wander(map, random);
    }

    @Override
    public Vec3 start() {
        return wander.start();
    }

    @Override
    public void extend(TimedPath.Builder walk) {
        Vec3 from = walk.end();
        Vec3 goal = goalNear(from);
        if (goal.equals(from) || !map.travel(walk, goal, BotMap.NEAR_SEARCH_TILES)) {
            wander.extend(walk);
        }
    }

    /** A random open position in range, or {@code from} if none is found. */
    private Vec3 goalNear(Vec3 from) {
        int sideTiles = Math.max(map.terrain().width(), map.terrain().height());
        double rangeM = Math.min(RANGE_TILES, sideTiles) * map.terrain().tileSizeM();
        boolean shutIn = !map.ground().contains(from);
        for (int draw = 0; draw < MAX_DRAWS; draw++) {
            Vec3 goal = map.tileCentreAt(from.plus(BotMap.randomOffset(random, rangeM)));
            if (shutIn ? map.terrain().isOpen(goal) : map.ground().contains(goal)) {
                return goal;
            }
        }
        return from;
    }
}
