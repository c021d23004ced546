package dev.plesio.bots.walk;

import dev.plesio.protocol.terrain.Vec3;
import java.util.ArrayDeque;

/** A script's way as one goal after another, without its times: for a bot whose pace the server sets. */
public final class GoalSequence {
    /** A server rounds a walk's velocity, so the walk ends a few centimetres from its goal. */
    static final double ARRIVED_M = 0.1;

    private final Script script;

    /** The goal that was last given, and those after it. */
    private final ArrayDeque<Vec3> goals = new ArrayDeque<>();

    public GoalSequence(Script script) {
        this.script = script;
    }

    /** Gives up the goals ahead. */
    public void forget() {
        goals.clear();
    }

    /** The next goal of a bot that has come to a stop. If that was short of the last goal, the way is laid anew. */
    public Vec3 nextFrom(Vec3 position) {
        Vec3 last = goals.poll();
        if (last == null || goals.isEmpty() || last.groundDistanceTo(position) > ARRIVED_M) {
            Walk.Builder way = Walk.standing(0, position).extend(0);
            script.extend(way);
            goals.clear();
            goals.addAll(way.build().goals());
        }
        return goals.element();
    }
}
