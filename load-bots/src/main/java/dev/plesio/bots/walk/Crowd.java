package dev.plesio.bots.walk;

import dev.plesio.protocol.terrain.Vec3;
import java.util.random.RandomGenerator;

/** Wanders inside a circle in the middle of the world, so small that everyone in it sees everyone else. */
public final class Crowd implements PathGenerator {
    /** The circle's width as a share of the view radius. */
    private static final double WIDTH = 0.9;

    private static final double TOLERANCE_M = 0.5;
    private static final int MAX_DRAWS = 64;

    private final BotMap map;
    private final RandomGenerator random;
    private final Vec3 centre;
    private final double radiusM;
    private final Wander inside;
    private final Wander outside;
    private boolean cutOff;

    public Crowd(BotMap map, RandomGenerator random) {
        this.map = map;
        this.random = random;
        Vec3 middle = map.terrain().low().towards(map.terrain().high(), 0.5);
        this.centre = map.tileCentreAt(map.ground().nearest(middle));
        this.radiusM = map.world().viewRadiusM() * WIDTH / 2;
        this.inside = new Wander(map, random, this::toRim);
        this.outside = new Wander(map, random);
    }

    @Override
    public Vec3 start() {
        return randomSpot();
    }

    @Override
    public void extend(TimedPath.Builder walk) {
        if (walk.end().groundDistanceTo(centre) <= radiusM + TOLERANCE_M) {
            inside.extend(walk);
            return;
        }
        cutOff = cutOff || !map.travel(walk, randomSpot(), BotMap.FAR_SEARCH_TILES);
        if (cutOff) {
            outside.extend(walk);
        }
    }

    private Vec3 randomSpot() {
        for (int draw = 0; draw < MAX_DRAWS; draw++) {
            Vec3 spot = map.tileCentreAt(centre.plus(BotMap.randomOffset(random, radiusM)));
            if (map.ground().contains(spot) && spot.groundDistanceTo(centre) <= radiusM) {
                return spot;
            }
        }
        return centre;
    }

    /** The later root of |from + heading·t − centre| = radius. */
    private double toRim(Vec3 from, Vec3 heading) {
        Vec3 out = from.minus(centre);
        double along = out.x() * heading.x() + out.y() * heading.y();
        double square = along * along + radiusM * radiusM - out.x() * out.x() - out.y() * out.y();
        return square <= 0 ? 0 : Math.max(0, Math.sqrt(square) - along);
    }
}
