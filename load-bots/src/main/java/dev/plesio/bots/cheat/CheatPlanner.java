package dev.plesio.bots.cheat;

import dev.plesio.bots.walk.BotMap;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.terrain.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * Plans one cheater's attempts. Each starts with an honest move and ends with a standing one. Every cheating move has a
 * velocity, so that an observer cannot confuse it with a correction, which has none.
 */
final class CheatPlanner {
    /**
     * A planned move.
     *
     * @param waitMs the time since the move before
     * @param leadMs how far its timestamp is ahead of the time at which it is sent, or behind if negative
     */
    record Step(long waitMs, Vec3 position, Vec3 velocity, long leadMs) {}

    private record Wall(Vec3 heading, double distanceM) {}

    private static final long HOP_MS = 50;
    private static final int HOPS = 10;
    private static final double SPEED_GAIN_ALLOWANCES = 0.4;
    private static final double TELEPORT_S = 5;
    private static final double MAX_APPROACH_S = 2;
    private static final double WALL_GAP_TILES = 0.1;
    private static final int DRAWS = 16;
    private static final int WALL_DRAWS = 200;
    private static final List<Vec3> AXES = List.of(Vec3.of(1, 0), Vec3.of(-1, 0), Vec3.of(0, 1), Vec3.of(0, -1));

    private final Cheat cheat;
    private final BotMap map;
    private final MotionRules rules;
    private final RandomGenerator random;

    CheatPlanner(Cheat cheat, BotMap map, RandomGenerator random) {
        this.cheat = cheat;
        this.map = map;
        this.rules = map.world().rules().withMaxSpeed(map.maxSpeed());
        this.random = random;
    }

    Vec3 start() {
        if (cheat != Cheat.WALL) {
            return map.randomPoint(random);
        }
        return map.terrain().hasTriangles() ? new LevelCheats(map, random).besideWall() : besideWall();
    }

    List<Step> attemptFrom(Vec3 from) {
        long clockGainMs = Math.max(4 * HOP_MS, rules.allowanceMs() / 2);
        return switch (cheat) {
            case SPEED -> run(from, rules.maxSpeed(), SPEED_GAIN_ALLOWANCES * rules.allowanceM(), 0);
            case CLOCK -> run(from, map.speed(), 0, clockGainMs);
            case BACKDATE -> backdate(from);
            case TELEPORT -> teleport(from);
            case WALL ->
                map.terrain().hasTriangles() ? closed(new LevelCheats(map, random).breach(from)) : breach(from);
            // The game may have sent the cheater to a map on which there is no such cheat.
            case FLY -> map.terrain().hasTriangles() ? closed(new LevelCheats(map, random).fly(from)) : List.of();
        };
    }

    /** Jumps along open ground, and back if there is little of it, so that only the distance is illegal. */
    private List<Step> run(Vec3 from, double speed, double gainM, long gainMs) {
        double hopM = speed * (HOP_MS + gainMs) / 1000 + gainM;
        Wall clearest = clearestDirection(from, HOPS * hopM);
        hopM = Math.min(hopM, clearest.distanceM);
        int hopsOut = hopM == 0 ? HOPS : (int) (clearest.distanceM / hopM + 1e-9);
        List<Step> steps = new ArrayList<>();
        int out = 0;
        for (int hop = 0; hop <= HOPS; hop++) {
            int direction = hop / hopsOut % 2 == 0 ? 1 : -1;
            Vec3 position = from.plus(clearest.heading.times(out * hopM));
            steps.add(new Step(HOP_MS, position, clearest.heading.times(direction * speed), hop * gainMs));
            out += direction;
        }
        return closed(steps);
    }

    private Wall clearestDirection(Vec3 from, double wantedM) {
        Wall best = new Wall(AXES.get(0), -1);
        for (int draw = 0; draw < DRAWS && best.distanceM < wantedM; draw++) {
            Vec3 heading = BotMap.randomHeading(random);
            double reachM = map.reach(from, heading, wantedM);
            best = reachM > best.distanceM ? new Wall(heading, reachM) : best;
        }
        return best;
    }

    /** The run is within the maximum age and speed. Only the pongs that were sent meanwhile expose it. */
    private List<Step> backdate(Vec3 from) {
        long backMs = rules.maxAgeMs() * 4L / 5;
        Vec3 velocity = clearestDirection(from, rules.maxSpeed() * backMs / 1000)
                .heading
                .times(rules.maxSpeed());
        return closed(List.of(new Step(0, from, Vec3.ZERO, 0), new Step(backMs + HOP_MS, from, velocity, -backMs)));
    }

    private List<Step> teleport(Vec3 from) {
        double wantedM = rules.allowanceM() + rules.maxSpeed() * TELEPORT_S;
        Vec3 target = from;
        for (int draw = 0; draw < DRAWS && target.groundDistanceTo(from) < wantedM; draw++) {
            Vec3 other = map.randomPoint(random);
            target = other.groundDistanceTo(from) > target.groundDistanceTo(from) ? other : target;
        }
        return closed(List.of(
                new Step(0, from, Vec3.ZERO, 0),
                new Step(HOP_MS, target, BotMap.randomHeading(random).times(map.speed()), 0)));
    }

    /** Walks to the nearest wall, jumps through or into it, and jumps back for the next attempt. */
    private List<Step> breach(Vec3 from) {
        Wall wall = nearestWall(from);
        Vec3 velocity = wall.heading.times(map.speed());
        double approachM = Math.max(0, Math.min(wall.distanceM - gapM(), map.speed() * MAX_APPROACH_S));
        Vec3 near = from.plus(wall.heading.times(approachM));
        Vec3 beyond = isThin(from, wall) ? farSide(from, wall) : past(from, wall, gapM());
        long hopMs = Math.min(1000, walkMs(near.groundDistanceTo(beyond)));
        return closed(List.of(
                new Step(0, from, velocity, 0),
                new Step(walkMs(approachM), near, Vec3.ZERO, 0),
                new Step(hopMs, beyond, velocity, 0),
                new Step(HOP_MS, beyond, Vec3.ZERO, 0),
                new Step(hopMs, near, velocity.times(-1), 0)));
    }

    /** A position next to a wall, preferably one with open ground a short jump behind it. */
    private Vec3 besideWall() {
        Vec3 place = Vec3.ZERO;
        for (int draw = 0; draw < WALL_DRAWS; draw++) {
            Vec3 point = map.ground().randomPoint(random);
            Wall wall = nearestWall(point);
            place = past(point, wall, -gapM());
            if (map.terrain().isFlat() || isThin(point, wall)) {
                break;
            }
        }
        return place;
    }

    private Wall nearestWall(Vec3 from) {
        double acrossM = map.terrain().low().groundDistanceTo(map.terrain().high());
        Wall nearest = new Wall(AXES.get(0), acrossM);
        for (Vec3 heading : AXES) {
            double distanceM = map.toWall(from, from.plus(heading.times(acrossM)));
            nearest = distanceM < nearest.distanceM ? new Wall(heading, distanceM) : nearest;
        }
        return nearest;
    }

    private boolean isThin(Vec3 from, Wall wall) {
        return map.terrain().tileSizeM() + 2 * gapM() < rules.allowanceM()
                && map.terrain().isOpen(farSide(from, wall));
    }

    private Vec3 farSide(Vec3 from, Wall wall) {
        return past(from, wall, map.terrain().tileSizeM() + gapM());
    }

    private static Vec3 past(Vec3 from, Wall wall, double depthM) {
        return from.plus(wall.heading.times(wall.distanceM + depthM));
    }

    private double gapM() {
        return WALL_GAP_TILES * Math.min(1, map.terrain().tileSizeM());
    }

    private long walkMs(double distanceM) {
        return (long) Math.ceil(distanceM / map.speed() * 1000);
    }

    private static List<Step> closed(List<Step> steps) {
        Step last = steps.get(steps.size() - 1);
        List<Step> all = new ArrayList<>(steps);
        all.add(new Step(HOP_MS, last.position, Vec3.ZERO, last.leadMs));
        return all;
    }
}
