package dev.plesio.bots.walk;

import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import java.util.Objects;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Where a bot goes in a game: by its orders if it has any, or else by the run's script, which on other maps is to wander. */
public final class Navigator implements Script {
    private static final long STAND_NS = 5_000_000_000L;

    /** A game that roots a player leaves it a centimetre a second. */
    private static final double ROOTED_SPEED = 0.05;

    private final BotMap home;
    private final Script usual;
    private final RandomGenerator random;
    private BotMap map;
    private Script roaming;
    private @Nullable Vec3 goal;
    private boolean standing;
    private boolean changed;

    /** The scene is this bot's own, and the one that the script goes by. */
    public Navigator(BotMap home, Script usual, RandomGenerator random) {
        this.home = home;
        this.usual = usual;
        this.random = random;
        this.map = home;
        this.roaming = usual;
    }

    public BotMap map() {
        return map;
    }

    /** Goes on in a world with another map than the main one. */
    public void goAbroad(BotMap abroad) {
        map = abroad;
        roaming = new Wander(abroad, random);
        changed = true;
    }

    public void comeHome() {
        map = home;
        roaming = usual;
        changed = true;
    }

    /** Takes the doors and the maximum speed that the bot is under now. */
    public void heed(Terrain terrain, double maxSpeed) {
        changed |= map.heed(terrain, maxSpeed);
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

    /** Whether the way that was laid is out of date, since this was last asked. */
    public boolean takeChange() {
        boolean was = changed;
        changed = false;
        return was;
    }

    /** Whether a bot that is here has nowhere to go. */
    public boolean restsAt(Vec3 position) {
        return standing
                || map.speed() < ROOTED_SPEED
                || (goal != null && goal.groundDistanceTo(position) <= GoalSequence.ARRIVED_M);
    }

    @Override
    public Vec3 start() {
        return usual.start();
    }

    @Override
    public void extend(Walk.Builder walk) {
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
