package dev.plesio.protocol.motion;

import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import java.util.BitSet;
import java.util.Random;

/** The default rules, and random ground and motions to try them on. */
final class Samples {
    /** 6 m/s, an allowance of 1.8 m, a max age of 4 s and a horizon of 6 s. */
    static final MotionRules RULES = new MotionRules(Model.FVW, 6, 20, 100, 0.25, 5_000, 50, 200, 300, 4_000);

    static final Terrain FIELD = Terrain.flat(1_000, 100);

    /** Sixty days, which is past 32 bits. */
    static final long T0 = 60L * 24 * 3_600_000;

    private Samples() {}

    /** Twelve tiles square, often with no wall but its edge. The first tile is open. */
    static Terrain terrain(Random random) {
        double wallShare = random.nextInt(4) * 0.1;
        BitSet blocked = new BitSet();
        for (int bit = 1; bit < 12 * 12; bit++) {
            blocked.set(bit, random.nextDouble() < wallShare);
        }
        return new Terrain(-6, -6, 12, 12, new int[] {32, 100, 250}[random.nextInt(3)], blocked);
    }

    /** A point that the wire can carry, often on the edge of its tile. */
    static Vec3 openPoint(Terrain terrain, Random random) {
        while (true) {
            Vec3 point = Centimetres.roundPosition(
                    Vec3.of(coordinate(random), coordinate(random)).times(terrain.tileSizeM()));
            if (terrain.isOpen(point)) {
                return point;
            }
        }
    }

    static Vec3 vector(Random random, double limit) {
        return Vec3.of(random.nextDouble(-limit, limit), random.nextDouble(-limit, limit));
    }

    /** Rates of up to these limits on each axis, and of at least a tenth of them. */
    static KinematicState state(
            Vec3 position, Random random, double velocity, double acceleration, double angularVelocity) {
        return new KinematicState(
                position,
                rate(random, velocity),
                rate(random, acceleration),
                orientation(random),
                rate(random, angularVelocity));
    }

    static Orientation orientation(Random random) {
        return new Orientation(random.nextDouble(-7, 7), random.nextDouble(-7, 7), random.nextDouble(-7, 7));
    }

    private static Vec3 rate(Random random, double limit) {
        double[] axes = random.doubles(3, limit / 10, limit)
                .map(axis -> random.nextBoolean() ? axis : -axis)
                .toArray();
        return new Vec3(axes[0], axes[1], axes[2]);
    }

    private static double coordinate(Random random) {
        return random.nextInt(4) == 0 ? random.nextInt(-6, 6) : random.nextDouble(-6, 6);
    }
}
