package dev.plesio.bots.walk;

import dev.plesio.protocol.level.LevelGeometry;
import dev.plesio.protocol.terrain.OpenGround;
import dev.plesio.protocol.terrain.Pathfinder;
import dev.plesio.protocol.terrain.Solids;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.List;
import java.util.random.RandomGenerator;

/**
 * A map, with the pathfinding and ray casts that bots need. Threads may share one that nobody changes. Each bot applies
 * its doors and speed to its own {@linkplain #copy copy}.
 */
public final class BotMap {
    /** Limits the search for a nearby goal, since it delays the other bots' frames. */
    static final int NEAR_SEARCH_TILES = 8_000;

    /** Limits the single search of a bot that the server did not spawn where it asked. */
    static final int FAR_SEARCH_TILES = 250_000;

    private static final double SHARE_OF_MAX_SPEED = 5.0 / 6;
    private static final double CLEARANCE_TILES = 0.25;

    private final WorldInfo world;
    private final OpenGround ground;

    @SuppressWarnings("ThreadLocalUsage") // A pathfinder is tied to this terrain, and the threads end with the run.
    private final ThreadLocal<Pathfinder> pathfinders;

    private Terrain terrain;
    private double maxSpeed;

    public BotMap(WorldInfo world) {
        this(
                world.on(world.terrain().with(List.of()).with(Solids.NONE)),
                new OpenGround(world.terrain().with(Solids.NONE)),
                ThreadLocal.withInitial(
                        () -> new Pathfinder(world.terrain().with(List.of()).with(Solids.NONE))));
    }

    private BotMap(WorldInfo world, OpenGround ground, ThreadLocal<Pathfinder> pathfinders) {
        this.world = world;
        this.ground = ground;
        this.pathfinders = pathfinders;
        this.terrain = world.terrain();
        this.maxSpeed = world.rules().maxSpeed();
    }

    /** The same map, without doors and at the world's speed. The large data is shared. */
    public BotMap copy() {
        return new BotMap(world, ground, pathfinders);
    }

    /**
     * Sets the doors and the solids, from a terrain, and the maximum speed. Returns whether the doors or the speed have
     * changed. Solids come into view all the time, so a bot plans anew only when it meets one.
     */
    public boolean setConstraints(Terrain seen, double newMaxSpeed) {
        boolean sameDoors = seen.patches().isEmpty()
                ? terrain.patches().isEmpty()
                : seen.patches().equals(terrain.patches());
        if (sameDoors && newMaxSpeed == maxSpeed) {
            terrain = terrain.with(seen.solids());
            return false;
        }
        terrain = world.terrain().with(seen.patches()).with(seen.solids());
        maxSpeed = newMaxSpeed;
        return true;
    }

    /** A uniformly random unit vector on the ground. */
    public static Vec3 randomHeading(RandomGenerator random) {
        double angle = random.nextDouble(2 * Math.PI);
        return Vec3.of(Math.cos(angle), Math.sin(angle));
    }

    public WorldInfo world() {
        return world;
    }

    public Terrain terrain() {
        return terrain;
    }

    public OpenGround ground() {
        return ground;
    }

    /** A random point of the largest part of the map that can be walked. */
    public Vec3 randomPoint(RandomGenerator random) {
        return terrain.hasTriangles() ? LevelGeometry.of(terrain).randomPoint(random) : ground.randomPoint(random);
    }

    /** Whether a bot can go straight from one point to another. */
    public boolean isClear(Vec3 from, Vec3 to) {
        return terrain.hasTriangles() ? terrain.geometry().sweep(from, to) > 1 : terrain.isClear(from, to);
    }

    public double maxSpeed() {
        return maxSpeed;
    }

    /** How fast bots walk, in metres a second. */
    public double speed() {
        return maxSpeed * SHARE_OF_MAX_SPEED;
    }

    /** How far a bot can go along a heading, up to a limit, with clearance from walls ahead and on both sides. */
    public double reach(Vec3 from, Vec3 heading, double limitM) {
        if (terrain.hasTriangles()) {
            return from.groundDistanceTo(
                    LevelGeometry.of(terrain).slide(from, from.plus(heading.times(limitM)), false));
        }
        double clearanceM = CLEARANCE_TILES * terrain().tileSizeM();
        Vec3 end = from.plus(heading.times(limitM + clearanceM));
        double reach = Math.min(limitM, toWall(from, end) - clearanceM);
        // The side rays start a little ahead, so that a bot which stands against a wall can leave it.
        double leadM = 2 * clearanceM;
        Vec3 lead = from.plus(heading.times(leadM));
        for (int side = -1; side <= 1 && reach > leadM; side += 2) {
            Vec3 shoulder = Vec3.of(-heading.y(), heading.x()).times(side * clearanceM);
            reach = Math.min(reach, leadM + toWall(lead.plus(shoulder), end.plus(shoulder)) - clearanceM);
        }
        return Math.max(0, reach);
    }

    /** The distance to the first wall on a straight line, or infinity if it is clear. */
    public double toWall(Vec3 from, Vec3 to) {
        double fraction = terrain().firstWall(from, to);
        return Double.isInfinite(fraction) ? fraction : fraction * from.groundDistanceTo(to);
    }

    Vec3 tileCentreAt(Vec3 position) {
        return terrain().centreOf(terrain().tileOf(position));
    }

    /** A uniformly random offset within a disc. */
    static Vec3 randomOffset(RandomGenerator random, double radiusM) {
        return randomHeading(random).times(radiusM * Math.sqrt(random.nextDouble()));
    }

    List<Vec3> waypoints(Vec3 from, Vec3 to, int maxSearchedTiles) {
        if (terrain.isLevel()) {
            return terrain.hasTriangles()
                    ? terrain.geometry().findPath(from, to, maxSearchedTiles).points()
                    : List.of();
        }
        Pathfinder pathfinder =
                terrain.patches().isEmpty() && terrain.solids().isEmpty() ? pathfinders.get() : new Pathfinder(terrain);
        return pathfinder.waypoints(from, to, maxSearchedTiles);
    }

    /** Extends a path round the walls to a goal. Returns false if the goal cannot be reached. */
    boolean travel(TimedPath.Builder walk, Vec3 goal, int maxSearchedTiles) {
        List<Vec3> points = waypoints(walk.end(), goal, maxSearchedTiles);
        for (int i = 1; i < points.size(); i++) {
            walk.walkTo(points.get(i), speed());
        }
        return !points.isEmpty();
    }

    /** The same, with a search that grows with the distance, so that a goal behind a closed door costs little. */
    boolean travel(TimedPath.Builder walk, Vec3 goal) {
        double tiles = walk.end().groundDistanceTo(goal) / terrain.tileSizeM();
        return travel(walk, goal, (int) Math.min(FAR_SEARCH_TILES, NEAR_SEARCH_TILES + 2 * tiles * tiles));
    }
}
