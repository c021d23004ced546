package dev.plesio.bots.walk;

import dev.plesio.protocol.terrain.Vec3;
import java.util.random.RandomGenerator;

/** Walks the shortest way round the walls to one goal after another. */
public final class Errands implements Script {
    private static final double RANGE_TILES = 60;
    private static final int MAX_DRAWS = 32;

    private final Scene scene;
    private final RandomGenerator random;
    private final Wander wander;

    public Errands(Scene scene, RandomGenerator random) {
        this.scene = scene;
        this.random = random;
        this.wander = new Wander(scene, random);
    }

    @Override
    public Vec3 start() {
        return wander.start();
    }

    @Override
    public void extend(Walk.Builder walk) {
        Vec3 from = walk.end();
        Vec3 goal = goalNear(from);
        if (goal.equals(from) || !scene.travel(walk, goal, Scene.NEAR_SEARCH_TILES)) {
            wander.extend(walk);
        }
    }

    /** An open place in range, or {@code from} if none turns up. */
    private Vec3 goalNear(Vec3 from) {
        int sideTiles = Math.max(scene.terrain().width(), scene.terrain().height());
        double rangeM = Math.min(RANGE_TILES, sideTiles) * scene.terrain().tileSizeM();
        boolean shutIn = !scene.ground().contains(from);
        for (int draw = 0; draw < MAX_DRAWS; draw++) {
            Vec3 goal = scene.tileCentreAt(from.plus(Scene.randomOffset(random, rangeM)));
            if (shutIn ? scene.terrain().isOpen(goal) : scene.ground().contains(goal)) {
                return goal;
            }
        }
        return from;
    }
}
