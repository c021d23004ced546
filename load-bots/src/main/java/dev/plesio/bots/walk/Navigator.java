package dev.plesio.bots.walk;

import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import java.util.Objects;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Decides where a bot goes: by the game script's order if there is one, and otherwise by the run's path generator. On
 * maps other than the main one, a bot without an order wanders.
 */
public final class Navigator implements PathGenerator {
    private static final long STAND_NS = 5_000_000_000L;

    /** Below this speed a bot counts as rooted. A game that roots a player leaves it a centimetre a second. */
    private static final double ROOTED_SPEED = 0.05;

    private final BotMap mainMap;
    private final PathGenerator mainGenerator;
    private final RandomGenerator random;
    private BotMap map;
    private PathGenerator roaming;
    private @Nullable Vec3 goal;
    private boolean standing;
    private boolean changed;

    /** The map must be this bot's own copy, and the one that the generator uses. */
    public Navigator(BotMap mainMap, PathGenerator mainGenerator, RandomGenerator random) {
        this.mainMap = mainMap;
        this.mainGenerator = mainGenerator;
        this.random = random;
        this.map = mainMap;
        this.roaming = mainGenerator;
    }

    public BotMap map() {
        return map;
    }

    /** Continues in a world whose map is not the main one. */
    public void enterOtherMap(BotMap otherMap) {
        map = otherMap;
        roaming = otherMap.terrain().isLevel() ? new LevelWalk(otherMap, random) : new Wander(otherMap, random);
        changed = true;
    }

    public void enterMainMap() {
        map = mainMap;
        roaming = mainGenerator;
        changed = true;
    }

    /** Sets the doors and the maximum speed that apply to the bot now. */
    public void setConstraints(Terrain terrain, double maxSpeed) {
        changed |= map.setConstraints(terrain, maxSpeed);
    }

    public void headFor(Vec3 place) {
        order(place, false);
    }

    public void stand() {
        order(null, true);
    }

    public void roam() {
        order(null, false);
    }

    /** Whether the planned path has become out of date since the last call. */
    public boolean takeChange() {
        boolean was = changed;
        changed = false;
        return was;
    }

    /** Whether a bot at this position should stand still. */
    public boolean restsAt(Vec3 position) {
        return standing
                || map.speed() < ROOTED_SPEED
                || (goal != null && goal.groundDistanceTo(position) <= GoalSequence.ARRIVED_M);
    }

    @Override
    public Vec3 start() {
        return mainGenerator.start();
    }

    @Override
    public void extend(TimedPath.Builder walk) {
        if (goal != null || restsAt(walk.end())) {
            LevelWalk.land(map, walk);
        }
        if (restsAt(walk.end())) {
            walk.standUntil(walk.endNs() + STAND_NS);
        } else if (goal == null || !map.travel(walk, goal)) {
            roaming.extend(walk);
        }
    }

    private void order(@Nullable Vec3 newGoal, boolean stand) {
        changed |= standing != stand || !Objects.equals(goal, newGoal);
        goal = newGoal;
        standing = stand;
    }
}
