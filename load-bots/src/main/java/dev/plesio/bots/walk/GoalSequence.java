package dev.plesio.bots.walk;

import dev.plesio.protocol.terrain.Vec3;
import java.util.ArrayDeque;

/** A generated path as a sequence of goals without times, for a bot whose pace the server sets. */
public final class GoalSequence {
    /** A server rounds a walk's velocity, so the walk ends a few centimetres from its goal. */
    static final double ARRIVED_M = 0.1;

    private final PathGenerator generator;

    /** The goal that was last given, and those after it. */
    private final ArrayDeque<Vec3> goals = new ArrayDeque<>();

    public GoalSequence(PathGenerator generator) {
        this.generator = generator;
    }

    /** Discards the remaining goals. */
    public void forget() {
        goals.clear();
    }

    /** The next goal of a bot that has stopped. If it stopped short of the last goal, the path is planned again. */
    public Vec3 nextFrom(Vec3 position) {
        Vec3 last = goals.poll();
        if (last == null || goals.isEmpty() || last.groundDistanceTo(position) > ARRIVED_M) {
            TimedPath.Builder path = TimedPath.standing(0, position).extend(0);
            generator.extend(path);
            goals.clear();
            goals.addAll(path.build().goals());
        }
        return goals.element();
    }
}
