package dev.plesio.testkit.sim.client;

import dev.plesio.protocol.terrain.Vec3;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Function;

/** Walks from waypoint to waypoint. */
final class WaypointWalker {
    private final ArrayDeque<Vec3> waypoints = new ArrayDeque<>();
    private Function<Vec3, List<Vec3>> whatNext = from -> List.of();

    /** Walks the path, and then whatever {@code next} returns for the position where it ended. */
    void follow(List<Vec3> path, Function<Vec3, List<Vec3>> next) {
        waypoints.clear();
        waypoints.addAll(path);
        whatNext = next;
    }

    /** Drops the current path, for example because the server has moved the avatar off it. */
    void clearPath() {
        waypoints.clear();
    }

    boolean hasArrived() {
        return waypoints.isEmpty();
    }

    Vec3 step(Vec3 from, double distanceM) {
        if (waypoints.isEmpty()) {
            waypoints.addAll(whatNext.apply(from));
        }
        Vec3 position = from;
        double leftM = distanceM;
        while (!waypoints.isEmpty()) {
            double legM = position.distanceTo(waypoints.getFirst());
            if (legM > leftM) {
                return position.towards(waypoints.getFirst(), leftM / legM);
            }
            leftM -= legM;
            position = waypoints.removeFirst();
        }
        return position;
    }
}
