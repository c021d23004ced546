package dev.plesio.bots.walk;

import dev.plesio.protocol.terrain.Vec3;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.random.RandomGenerator;

/** Walks between the posts of a border crossing, and so is handed off between zones every few seconds. */
public final class BorderZigzag implements PathGenerator {
    /** A bot that is further than this from its next post looks for a nearer crossing. */
    private static final double ASTRAY_M = 40;

    private final BotMap map;
    private final List<BorderCrossing> crossings;
    private final RandomGenerator random;
    private final Wander wander;
    private BorderCrossing crossing;
    private int post;
    private boolean cutOff;

    /** The crossings are shared with other bots, and there is at least one. */
    public BorderZigzag(BotMap map, List<BorderCrossing> crossings, RandomGenerator random) {
        this.map = map;
        this.crossings = crossings;
        this.random = random;
        this.wander = new Wander(map, random);
        this.crossing = crossings.get(random.nextInt(crossings.size()));
        this.post = random.nextInt(crossing.posts().size());
    }

    @Override
    public Vec3 start() {
        return crossing.posts().get(post);
    }

    @Override
    public void extend(TimedPath.Builder walk) {
        Vec3 from = walk.end();
        post = (post + 1) % crossing.posts().size();
        if (from.groundDistanceTo(crossing.posts().get(post)) > ASTRAY_M) {
            crossing = Collections.min(
                    crossings,
                    Comparator.comparingDouble(
                            other -> from.groundDistanceTo(other.posts().get(0))));
            post = 0;
        }
        Vec3 target = crossing.posts().get(post);
        Vec3 aim = map.tileCentreAt(target.plus(Vec3.of(
                crossing.spread().x() * random.nextDouble(-1, 1),
                crossing.spread().y() * random.nextDouble(-1, 1))));
        if (map.ground().contains(aim)
                && BorderCrossing.handsOff(map, from, aim)
                && map.travel(walk, aim, BotMap.NEAR_SEARCH_TILES)) {
            return;
        }
        cutOff = cutOff || !map.travel(walk, target, BotMap.FAR_SEARCH_TILES);
        if (cutOff) {
            wander.extend(walk);
        }
    }
}
