package dev.plesio.protocol.level;

import dev.plesio.protocol.terrain.Box;
import dev.plesio.protocol.terrain.Geometry;
import dev.plesio.protocol.terrain.Level;
import dev.plesio.protocol.terrain.Physics;
import dev.plesio.protocol.terrain.Solid;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The geometry of a 3D level: its triangles, the boxes of solid entities, and doors, which block at every height. A box
 * or a door that a line starts in does not stop it. Immutable.
 *
 * <p>A body is swept as the point at its centre. The mover's engine does the physics, and this only has to prove that
 * it went through nothing.
 */
public final class LevelGeometry implements Geometry {
    /** Solid entities are looked up for pieces of a line of this length. */
    private static final double PIECE_M = 8;

    private final LevelShape shape;
    private final Physics physics;
    private final Terrain obstacles;

    LevelGeometry(LevelShape shape, Terrain obstacles) {
        this.shape = shape;
        this.physics = shape.physics;
        this.obstacles = obstacles;
    }

    /**
     * The geometry of a terrain that is a level.
     *
     * @throws IllegalArgumentException if it is made of tiles, or lacks its triangles, as a client's does
     */
    public static LevelGeometry of(Terrain terrain) {
        Level level = terrain.level();
        if (level == null || !(level.shape() instanceof LevelShape shape)) {
            throw new IllegalArgumentException("this terrain has no triangles");
        }
        return shape.with(terrain);
    }

    public LevelShape shape() {
        return shape;
    }

    public Physics physics() {
        return physics;
    }

    @Override
    public double firstHit(Vec3 from, Vec3 to) {
        if (!from.isFinite() || !to.isFinite()) {
            return 0;
        }
        double first = Math.min(RayCast.firstHit(shape.triangles(), shape.bounds, from, to), firstSolid(from, to));
        return obstacles.patches().isEmpty() ? first : Math.min(first, firstDoor(from, to));
    }

    @Override
    public double sweep(Vec3 from, Vec3 to) {
        return firstHit(physics.centreOf(from), physics.centreOf(to));
    }

    @Override
    public double floorUnder(Vec3 point) {
        return surfaceUnder(new Vec3(point.x(), point.y(), point.z() + physics.stepM()));
    }

    /** The height of the highest surface under a point, or negative infinity. */
    public double surfaceUnder(Vec3 point) {
        if (!point.isFinite() || point.z() <= shape.bounds.minZ()) {
            return Double.NEGATIVE_INFINITY;
        }
        Vec3 bottom = new Vec3(point.x(), point.y(), shape.bounds.minZ());
        double fraction =
                Math.min(RayCast.firstHit(shape.triangles(), shape.bounds, point, bottom), firstSolid(point, bottom));
        return fraction > 1
                ? Double.NEGATIVE_INFINITY
                : point.towards(bottom, fraction).z();
    }

    @Override
    public boolean isOpen(Vec3 feet) {
        Level level = obstacles.level();
        Vec3 knee = new Vec3(feet.x(), feet.y(), feet.z() + Math.min(physics.stepM(), physics.bodyHeightM() / 2));
        Vec3 centre = physics.centreOf(feet);
        return obstacles.isOpen(feet)
                && (level == null || level.spans(feet.z()))
                && firstHit(knee, centre) > 1
                && solidsAround(centre, centre, 0).stream()
                        .noneMatch(solid -> boundsOf(solid).entry(knee, centre) <= 1)
                && (floorUnder(feet) > Double.NEGATIVE_INFINITY || supportAt(feet, physics.stepM(), null) != null);
    }

    /**
     * What a body stands on, or null if it is in the air.
     *
     * @param toleranceM how far the position may be from the true one
     * @param platform a box that counts although its entity may be gone
     */
    public @Nullable Support supportAt(Vec3 feet, double toleranceM, @Nullable Box platform) {
        SupportSearch search = new SupportSearch(feet, physics, shape.maxSlope, toleranceM);
        shape.triangles().visit(search.area(), search);
        if (platform != null) {
            search.visit(platform);
        }
        for (Solid solid : solidsAround(feet, feet, physics.bodyRadiusM() + toleranceM)) {
            search.visit(solid.box());
        }
        return search.result();
    }

    @Override
    public Path findPath(Vec3 from, Vec3 to, int maxVisited) {
        Path corners = shape.navigation().findPath(from, to, clearanceFrom(from), maxVisited);
        return corners.points().isEmpty() ? corners : FloorFollower.follow(this, from, corners.points());
    }

    /** Tests whether a walker that starts here passes the doors and solid entities on a leg. Triangles do not count. */
    public BiPredicate<Vec3, Vec3> clearanceFrom(Vec3 start) {
        return new ObstacleClearance(obstacles, physics, start);
    }

    /** A random point on the floor of the largest part of the level that can be walked. */
    public Vec3 randomPoint(RandomGenerator random) {
        return onFloor(shape.navigation().randomPoint(random));
    }

    /** A point moved up or down to the floor, if there is one within half a body's height. */
    public Vec3 onFloor(Vec3 feet) {
        double floor = surfaceUnder(physics.centreOf(feet));
        return floor < feet.z() - physics.bodyHeightM() / 2 ? feet : new Vec3(feet.x(), feet.y(), floor);
    }

    /**
     * Where a body ends up that is slid over the ground towards a goal. It follows the floor up and down, and stops
     * short of a wall.
     *
     * @param overDrops whether it keeps its height where the floor ends, and does not stop there
     */
    public Vec3 slide(Vec3 from, Vec3 goal, boolean overDrops) {
        int steps = (int) Math.ceil(from.groundDistanceTo(goal) / physics.bodyRadiusM());
        Vec3 reached = from;
        for (int step = 1; step <= steps; step++) {
            Vec3 over = from.towards(goal, (double) step / steps);
            Vec3 next = new Vec3(over.x(), over.y(), reached.z());
            if (sweep(reached, reached.towards(next, 2)) <= 1
                    || (!overDrops && floorUnder(next) < next.z() - physics.bodyHeightM() / 2)) {
                break;
            }
            reached = onFloor(next);
        }
        return reached;
    }

    /** The edge of the world stops no ray. */
    private double firstDoor(Vec3 from, Vec3 to) {
        double fraction =
                obstacles.contains(from) ? obstacles.from(from).firstWall(from, to) : Double.POSITIVE_INFINITY;
        return fraction <= 1 && obstacles.contains(from.towards(to, fraction + 0.01 / from.groundDistanceTo(to)))
                ? fraction
                : Double.POSITIVE_INFINITY;
    }

    private double firstSolid(Vec3 from, Vec3 to) {
        double first = Double.POSITIVE_INFINITY;
        if (obstacles.solids().isEmpty()) {
            return first;
        }
        Bounds3 world = Bounds3.around(
                new Vec3(obstacles.low().x(), obstacles.low().y(), -Double.MAX_VALUE),
                new Vec3(obstacles.high().x(), obstacles.high().y(), Double.MAX_VALUE),
                0);
        double step = Math.min(1, PIECE_M / from.groundDistanceTo(to));
        double end = 1 - world.entry(to, from);
        for (double start = world.entry(from, to); start < end && start < first; start += step) {
            for (Solid solid : solidsAround(from.towards(to, start), from.towards(to, Math.min(1, start + step)), 0)) {
                double entry = boundsOf(solid).entry(from, to);
                first = entry > 0 ? Math.min(first, entry) : first;
            }
        }
        return first;
    }

    private List<Solid> solidsAround(Vec3 one, Vec3 other, double marginM) {
        return obstacles.solids().isEmpty()
                ? List.of()
                : obstacles.solids().blockingIn(Box.around(one, other, marginM + 0.01));
    }

    private static Bounds3 boundsOf(Solid solid) {
        return Bounds3.around(solid.box().low(), solid.box().high(), 0);
    }
}
