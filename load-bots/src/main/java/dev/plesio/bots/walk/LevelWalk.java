package dev.plesio.bots.walk;

import dev.plesio.protocol.level.Ballistic;
import dev.plesio.protocol.level.LevelGeometry;
import dev.plesio.protocol.terrain.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Walks from one random goal to the next on a 3D level's navigation mesh, and jumps now and then where it has room. */
public final class LevelWalk implements PathGenerator {
    private static final double RANGE_M = 40;
    private static final int MAX_DRAWS = 8;
    private static final long PAUSE_NS = 500_000_000;

    /** The share of long legs that begin with a jump. */
    private static final double JUMP_CHANCE = 0.2;

    private static final long AIR_STEP_NS = 40_000_000;
    private static final int MAX_AIR_STEPS = 500;

    /** A path's legs may be this far above the floor. */
    private static final double STANDING_M = 0.3;

    private final BotMap map;
    private final RandomGenerator random;
    private final @Nullable Vec3 centre;
    private final double rangeM;

    /** Goes anywhere. */
    public LevelWalk(BotMap map, RandomGenerator random) {
        this(map, random, null, RANGE_M);
    }

    /** Keeps its goals within a range of a centre, or without one of wherever it is. */
    public LevelWalk(BotMap map, RandomGenerator random, @Nullable Vec3 centre, double rangeM) {
        this.map = map;
        this.random = random;
        this.centre = centre;
        this.rangeM = rangeM;
    }

    @Override
    public Vec3 start() {
        List<Vec3> path = centre == null ? List.of() : pathFrom(centre);
        return path.isEmpty() ? map.randomPoint(random) : path.get(path.size() - 1);
    }

    @Override
    public void extend(TimedPath.Builder walk) {
        land(map, walk);
        List<Vec3> path = map.terrain().hasTriangles() ? pathFrom(walk.end()) : List.of();
        for (int i = 1; i < path.size(); i++) {
            if (random.nextDouble() < JUMP_CHANCE) {
                jumpTowards(path.get(i), walk);
            }
            walk.walkTo(path.get(i), map.speed());
        }
        if (path.isEmpty()) {
            walk.standUntil(walk.endNs() + PAUSE_NS);
        }
    }

    /** Lets a bot fall whose path ends in the air, as after a push or a change of plan during a jump. */
    static void land(BotMap map, TimedPath.Builder walk) {
        if (map.terrain().hasTriangles()) {
            LevelGeometry level = LevelGeometry.of(map.terrain());
            if (level.supportAt(walk.end(), STANDING_M, null) == null) {
                add(flight(level, walk.end(), Vec3.ZERO), walk);
            }
        }
    }

    private List<Vec3> pathFrom(Vec3 from) {
        LevelGeometry level = LevelGeometry.of(map.terrain());
        for (int draw = 0; draw < MAX_DRAWS; draw++) {
            // Where a level has several floors, the height chooses one.
            Vec3 over = (centre == null ? from : centre)
                    .plus(BotMap.randomOffset(random, rangeM * (MAX_DRAWS - draw) / MAX_DRAWS))
                    .plus(new Vec3(0, 0, random.nextDouble(rangeM / 4)));
            Vec3 goal = new Vec3(over.x(), over.y(), level.floorUnder(over));
            List<Vec3> path = goal.isFinite() ? map.waypoints(from, goal, BotMap.NEAR_SEARCH_TILES) : List.of();
            if (!path.isEmpty() && path.get(path.size() - 1).distanceTo(from) > 1) {
                return path;
            }
        }
        return List.of();
    }

    /** Jumps along a leg, unless the jump would meet something, or end beyond the leg or off it. */
    private void jumpTowards(Vec3 goal, TimedPath.Builder walk) {
        LevelGeometry level = LevelGeometry.of(map.terrain());
        Vec3 from = walk.end();
        double legM = from.groundDistanceTo(goal);
        if (legM < map.speed()) {
            return;
        }
        Vec3 along = goal.minus(from).times(map.speed() / legM);
        List<Ballistic> jump = flight(
                level, from, new Vec3(along.x(), along.y(), level.physics().jumpSpeed()));
        Ballistic end = jump.get(jump.size() - 1);
        double share = from.groundDistanceTo(end.feet()) / legM;
        if (end.landed()
                && !end.bumped()
                && share < 1
                && from.towards(goal, share).distanceTo(end.feet()) < STANDING_M) {
            add(jump, walk);
        }
    }

    private static List<Ballistic> flight(LevelGeometry level, Vec3 from, Vec3 velocity) {
        List<Ballistic> steps = new ArrayList<>();
        Ballistic body = Ballistic.from(from, velocity);
        while (!body.landed() && steps.size() < MAX_AIR_STEPS) {
            body = body.after(AIR_STEP_NS / 1e9, level);
            steps.add(body);
        }
        return steps;
    }

    private static void add(List<Ballistic> flight, TimedPath.Builder walk) {
        flight.forEach(body -> walk.arriveAt(walk.endNs() + AIR_STEP_NS, body.feet()));
    }
}
