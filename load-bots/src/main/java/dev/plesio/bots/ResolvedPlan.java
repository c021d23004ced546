package dev.plesio.bots;

import dev.plesio.bots.cheat.Cheat;
import dev.plesio.bots.trace.Mover;
import dev.plesio.bots.walk.BorderCrossing;
import dev.plesio.bots.walk.BorderZigzag;
import dev.plesio.bots.walk.BotMap;
import dev.plesio.bots.walk.Crowd;
import dev.plesio.bots.walk.LevelWalk;
import dev.plesio.bots.walk.PathGenerator;
import dev.plesio.bots.walk.RandomGoals;
import dev.plesio.bots.walk.TraceReplay;
import dev.plesio.bots.walk.Wander;
import dev.plesio.protocol.level.LevelShape;
import dev.plesio.protocol.terrain.Level;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.protocol.wire.WorldInfo;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.random.RandomGenerator;

/** A plan applied to the world that the server described. It is computed once and shared by all bots. Thread-safe. */
public final class ResolvedPlan {
    /** The radius of a crowd in a 3D level, so that everyone in it sees everyone else. */
    private static final double CROWD_VIEW_RADII = 0.45;

    private final Plan plan;
    private final BotMap botMap;
    private final List<BorderCrossing> crossings;
    private final Map<String, BotMap> maps = new ConcurrentHashMap<>();

    /** Throws a {@link PlanException} if the plan cannot be carried out in this world. */
    public ResolvedPlan(Plan plan, WorldInfo world) {
        this.plan = plan;
        this.botMap = new BotMap(withTriangles(WorldKey.MAIN.map(), world));
        requireSuitableGround();
        maps.put(WorldKey.MAIN.map(), botMap);
        if (botMap.ground().isEmpty() || botMap.speed() <= 0) {
            throw new PlanException("nobody can walk in the server's world. Check its map and world.max-speed.");
        }
        plan.trace().ifPresent(trace -> trace.movers().forEach(mover -> requireFit(mover, botMap.world())));
        boolean crossesBorders = plan.trace().isEmpty() && plan.behaviour() == Behaviour.BORDER;
        this.crossings = crossesBorders ? BorderCrossing.find(botMap, new SplittableRandom(plan.seed())) : List.of();
        if (crossesBorders && crossings.isEmpty()) {
            throw new PlanException("--behaviour border found no zone border that can be walked across. "
                    + "Give the server a larger world, or a smaller world.zone-size.");
        }
    }

    public BotMap botMap() {
        return botMap;
    }

    /** A private copy of a map, for a bot that has entered a world on it. */
    public BotMap mapFor(String map, WorldInfo world) {
        return maps.computeIfAbsent(map, name -> new BotMap(withTriangles(name, world)))
                .copy();
    }

    /** The generator of a bot's path, on that bot's own copy of the map. */
    public PathGenerator pathGeneratorFor(int bot, BotMap own, RandomGenerator random) {
        if (plan.trace().isPresent()) {
            return new TraceReplay(plan.trace().get().movers().get(bot), own);
        }
        if (own.terrain().isLevel()) {
            return plan.behaviour() == Behaviour.CROWD
                    ? new LevelWalk(
                            own,
                            random,
                            own.randomPoint(new SplittableRandom(plan.seed())),
                            CROWD_VIEW_RADII * own.world().viewRadiusM())
                    : new LevelWalk(own, random);
        }
        return switch (plan.behaviour()) {
            case WANDER -> new Wander(own, random);
            case ROUTE -> new RandomGoals(own, random);
            case CROWD -> new Crowd(own, random);
            case BORDER -> new BorderZigzag(own, crossings, random);
        };
    }

    /** Throws a {@link PlanException} if another server's world is evidently not this one. */
    public void requireSame(WorldInfo other) {
        WorldInfo world = botMap.world();
        if (!world.rules().equals(other.rules())
                || !world.terrain().low().equals(other.terrain().low())
                || !world.terrain().high().equals(other.terrain().high())) {
            throw new PlanException("the servers of --url run different worlds. Name nodes of one cluster.");
        }
    }

    /** The world with the plan's own copy of its level, if that is evidently the server's. */
    private WorldInfo withTriangles(String map, WorldInfo world) {
        Level theirs = world.terrain().level();
        Level own = plan.levels().get(map);
        boolean same = theirs != null
                && own != null
                && own.shape() instanceof LevelShape shape
                && own.lowM() == theirs.lowM()
                && own.physics().equals(theirs.physics())
                && shape.toTerrain(0).low().equals(world.terrain().low())
                && shape.toTerrain(0).high().equals(world.terrain().high());
        return same && own != null ? world.on(world.terrain().with(own)) : world;
    }

    private void requireSuitableGround() {
        Terrain terrain = botMap.terrain();
        if (!terrain.isLevel()) {
            if (plan.cheat().equals(Optional.of(Cheat.FLY))) {
                throw new PlanException("--cheat fly needs a 3D level, since nothing has to fall on tiles.");
            }
        } else if (plan.sync() == SyncMode.VERIFIED || plan.behaviour() == Behaviour.BORDER) {
            throw new PlanException(
                    "--sync verified and --behaviour border need tiles, and the server runs a 3D level.");
        } else if (!terrain.hasTriangles()
                && (plan.trace().isEmpty() || plan.cheat().isPresent())) {
            throw new PlanException(
                    "the server runs a 3D level, and sends no client its triangles. Give the bots the same"
                            + " --map or --game, and the same settings for gravity, jumps and bodies.");
        }
    }

    private static void requireFit(Mover mover, WorldInfo world) {
        if (!world.freeSpawn()) {
            throw new PlanException("--trace needs bots to start where they ask to, which this server does not allow. "
                    + "Start it with --set world.free-spawn=true.");
        }
        Terrain terrain = world.terrain();
        for (int i = 0; i < mover.size(); i++) {
            Vec3 point = mover.position(i);
            if (!terrain.contains(point)) {
                throw doesNotFit(
                        mover,
                        i,
                        "outside the world, which runs from " + place(terrain.low()) + " to " + place(terrain.high())
                                + ". Shift the trace, or raise the server's world.size.");
            }
            if (terrain.isLevel() && !terrain.spans(point.z(), 0)) {
                throw doesNotFit(
                        mover,
                        i,
                        "at a height of " + point.z()
                                + " m, which is outside the level. The columns x, y and z are the file's X, Z and Y.");
            }
            if (!terrain.spans(point.z(), world.rules().maxHeightM())) {
                throw doesNotFit(
                        mover,
                        i,
                        "at a height of " + point.z() + " m, and the world allows 0 to "
                                + world.rules().maxHeightM() + " m. Shift the column z, or remove it.");
            }
        }
        if (!terrain.geometry().isOpen(mover.position(0))) {
            throw doesNotFit(
                    mover,
                    0,
                    (terrain.isLevel() ? "without a floor or " : "")
                            + "inside a wall, where it cannot start. Run the server on the trace's own map.");
        }
    }

    private static PlanException doesNotFit(Mover mover, int sample, String problem) {
        return new PlanException(String.format(
                Locale.ROOT,
                "id %s of the trace is at %s after %.2f s: %s",
                mover.id(),
                place(mover.position(sample)),
                mover.timeS(sample),
                problem));
    }

    private static String place(Vec3 point) {
        return String.format(Locale.ROOT, "(%.2f, %.2f)", point.x(), point.y());
    }
}
