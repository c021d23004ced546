package dev.plesio.bots.cheat;

import dev.plesio.bots.cheat.CheatPlanner.Step;
import dev.plesio.bots.walk.BotMap;
import dev.plesio.protocol.level.LevelGeometry;
import dev.plesio.protocol.level.Triangles;
import dev.plesio.protocol.terrain.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Plans the cheats that need a 3D level's triangles: through a wall or a floor, and into the air. */
final class LevelCheats {
    private static final long STEP_MS = 300;
    private static final int AIR_STEPS = 14;
    private static final int DRAWS = 32;

    /** A wall this near is hopped through. The hop is then within the movement tolerance, so only the wall forbids it. */
    private static final double WALL_REACH_M = 0.9;

    /** Only a move with a velocity over the ground counts as a cheat. */
    private static final Vec3 DRIFT = Vec3.of(0.05, 0);

    /** About this many triangles are drawn in the search for a wall. */
    private static final int SAMPLED_TRIANGLES = 200;

    private static final long MAX_SEARCHED_TRIANGLES = 4_000_000;

    private final BotMap map;
    private final LevelGeometry level;
    private final RandomGenerator random;

    LevelCheats(BotMap map, RandomGenerator random) {
        this.map = map;
        this.level = LevelGeometry.of(map.terrain());
        this.random = random;
    }

    /** A position next to a wall, if one is found. Walls are where the triangles are, and not where the area is. */
    Vec3 besideWall() {
        Triangles triangles = level.shape().triangles();
        List<Vec3> corners = new ArrayList<>();
        if (triangles.count() <= MAX_SEARCHED_TRIANGLES) {
            triangles.visit(triangles.bounds(), (all, at) -> {
                if (random.nextLong(triangles.count()) < SAMPLED_TRIANGLES) {
                    corners.add(random.nextInt(corners.size() + 1), new Vec3(all[at], all[at + 1], all[at + 2]));
                }
            });
        }
        for (Vec3 corner : corners) {
            List<Vec3> path = level.findPath(corner, corner, 1).points();
            Vec3 spot = path.isEmpty() ? corner : level.onFloor(path.get(path.size() - 1));
            if (!path.isEmpty() && level.isOpen(spot) && beyondWall(spot) != null) {
                return spot;
            }
        }
        return map.randomPoint(random);
    }

    /** A short hop through a wall within reach, or else, and one time in three, through the floor. */
    List<Step> breach(Vec3 from) {
        Vec3 beyond = random.nextInt(3) == 0 ? null : beyondWall(from);
        Vec3 target = beyond != null
                ? beyond
                : from.minus(new Vec3(0, 0, level.physics().bodyHeightM()));
        return List.of(new Step(0, from, Vec3.ZERO, 0), new Step(STEP_MS, target, DRIFT, 0));
    }

    /** A jump, and then either hovering at its peak or one more jump from there after another. */
    List<Step> fly(Vec3 from) {
        double jumpM =
                Math.pow(level.physics().jumpSpeed(), 2) / (2 * level.physics().gravity());
        boolean hovers = random.nextBoolean();
        List<Step> steps = new ArrayList<>(List.of(new Step(0, from, Vec3.ZERO, 0)));
        for (int step = 1; step <= AIR_STEPS; step++) {
            steps.add(new Step(STEP_MS, from.plus(new Vec3(0, 0, jumpM * (hovers ? 1 : step))), DRIFT, 0));
        }
        return steps;
    }

    private @Nullable Vec3 beyondWall(Vec3 from) {
        for (int draw = 0; draw < DRAWS; draw++) {
            Vec3 heading = BotMap.randomHeading(random);
            double hit = level.sweep(from, from.plus(heading.times(WALL_REACH_M)));
            if (hit <= 1) {
                return from.plus(
                        heading.times(hit * WALL_REACH_M + level.physics().bodyRadiusM()));
            }
        }
        return null;
    }
}
