package dev.plesio.server.core.rules.runtime;

import dev.plesio.game.Npc;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.Locomotion;
import dev.plesio.server.core.entity.RuleEntity;
import java.util.List;

/** An NPC during a rule. It goes from waypoint to waypoint, each leg as one motion that everyone reckons alike. */
final class NpcDraft extends EntityDraft implements Npc {
    private static final double ARRIVED_M = 0.02;

    private boolean removed;

    NpcDraft(ZoneRuleContext turn, RuleEntity entity) {
        super(turn, entity, 0, turn.nowMs());
    }

    @Override
    public boolean walkTo(Vec3 goal) {
        List<Vec3> way = isPushed() ? List.of() : turn.environment.way(position(), finite(goal));
        if (!way.isEmpty()) {
            steer(way, false);
        }
        return !way.isEmpty();
    }

    @Override
    public void flyTo(Vec3 goal) {
        if (!isPushed()) {
            steer(List.of(finite(goal)), true);
        }
    }

    @Override
    public void stop() {
        if (!locomotion.waypoints().isEmpty()) {
            halt(position(), turn.nowMs());
        }
    }

    @Override
    public boolean isMoving() {
        return !locomotion.waypoints().isEmpty() || isPushed();
    }

    @Override
    public void face(Orientation orientation) {
        if (!orientation.isFinite()) {
            throw new IllegalArgumentException("the orientation is not finite: " + orientation);
        }
        Motion motion = isPushed()
                ? track.motion()
                : Motion.walking(
                                turn.nowMs(),
                                position(),
                                track.motion().walkMs() > 0
                                        ? Vec3.ZERO
                                        : track.motion().velocity())
                        .withMaxSpeed(track.motion().maxSpeed());
        Motion turned = motion.withOrientation(orientation.wrapped()).rounded();
        if (!turned.orientation().equals(track.motion().orientation())) {
            change();
            track = turn.environment.world().track(turned);
        }
    }

    @Override
    public void remove() {
        change();
        removed = true;
    }

    @Override
    RuleEntity finish() {
        return entity(
                removed ? GameplayState.Phase.REMOVED : GameplayState.Phase.PLAYING,
                before.lists(),
                before.connectionInfo());
    }

    @Override
    void changeSpeed() {
        if (!locomotion.waypoints().isEmpty()) {
            setOut(position(), turn.nowMs(), locomotion.waypoints(), locomotion.flying());
        }
    }

    /** Turns at the waypoints that have been reached, each at the instant it was, and renews a motion that is old. */
    void carryOn() {
        while (locomotion.legEndMs() <= turn.nowMs()) {
            List<Vec3> way = locomotion.waypoints();
            if (way.size() == 1) {
                halt(way.get(0), locomotion.legEndMs());
            } else {
                setOut(way.get(0), locomotion.legEndMs(), way.subList(1, way.size()), locomotion.flying());
            }
        }
        if (locomotion.dueMs(track.motion(), track.rules()) <= turn.nowMs()) {
            setOut(position(), turn.nowMs(), locomotion.waypoints(), locomotion.flying());
        }
    }

    /** After a door has opened or closed. With no way left, it goes on as far as the door. */
    void findWayAgain() {
        List<Vec3> old = locomotion.waypoints();
        Terrain terrain = turn.environment.world().terrain().from(position());
        boolean clear = true;
        Vec3 from = track.motion().position();
        for (Vec3 waypoint : old) {
            clear &= terrain.isClear(from, waypoint);
            from = waypoint;
        }
        if (!clear) {
            List<Vec3> way = locomotion.flying() ? List.of() : turn.environment.way(position(), from);
            setOut(position(), turn.nowMs(), way.isEmpty() ? old : way, locomotion.flying());
        }
    }

    /** Keeps the motion that viewers have, if that stays within the threshold of the new leg for as long as it lasts. */
    private void steer(List<Vec3> way, boolean flying) {
        Vec3 from = position();
        long nowMs = turn.nowMs();
        long lengthMs = timeToGo(from, way.get(0));
        long lastMs = Math.min(
                nowMs + lengthMs, track.motion().timeMs() + track.rules().heartbeatMs());
        Vec3 wanted = from.towards(way.get(0), (double) (lastMs - nowMs) / lengthMs);
        if (locomotion.legEndMs() != Long.MAX_VALUE
                && track.positionAt(lastMs).distanceTo(wanted) <= kind().motion.thresholdM()
                && track.terrain().isClear(from, way.get(0))) {
            change();
            locomotion = locomotion.along(way, nowMs + lengthMs, flying);
        } else {
            setOut(from, nowMs, way, flying);
        }
    }

    private void setOut(Vec3 from, long startMs, List<Vec3> way, boolean flying) {
        Vec3 goal = way.get(0);
        if (speed() == Locomotion.ROOTED) {
            stand(from, startMs);
            locomotion = locomotion.along(way, Long.MAX_VALUE, flying);
            return;
        }
        long lengthMs = timeToGo(from, goal);
        if (from.distanceTo(goal) < ARRIVED_M) {
            stand(from, startMs);
        } else {
            follow(Motion.walking(startMs, from, goal.minus(from).times(1000.0 / lengthMs))
                    .withMaxSpeed(speed() > turn.environment.world().rules().maxSpeed() ? speed() : 0));
        }
        double wall = track.terrain().firstWall(from, goal);
        // A wall that is further than a heartbeat is left to a later motion of this leg.
        if (wall > 1 || wall * lengthMs > track.rules().heartbeatMs()) {
            locomotion = locomotion.along(way, startMs + lengthMs, flying);
        } else {
            long endMs = startMs + (long) Math.ceil(wall * lengthMs);
            locomotion = locomotion.along(List.of(track.positionAt(endMs)), endMs, flying);
        }
    }

    private void halt(Vec3 position, long timeMs) {
        stand(position, timeMs);
        locomotion = locomotion.halted(0);
    }

    private void stand(Vec3 position, long timeMs) {
        change();
        if (!track.motion().velocity().equals(Vec3.ZERO)
                || track.motion().position().distanceTo(position) >= ARRIVED_M) {
            follow(Motion.standing(timeMs, position));
        }
    }

    private void follow(Motion motion) {
        change();
        track = turn.environment
                .world()
                .track(motion.withOrientation(track.motion().orientation()).rounded());
    }

    private long timeToGo(Vec3 from, Vec3 to) {
        return Math.max(1, (long) Math.ceil(from.distanceTo(to) / speed() * 1000));
    }

    private boolean isPushed() {
        return locomotion.pushedUntilMs() > turn.nowMs();
    }

    private static Vec3 finite(Vec3 goal) {
        if (!(goal.distanceTo(Vec3.ZERO) <= 2 * Terrain.MAX_REACH_M)) {
            throw new IllegalArgumentException("the goal is not finite, or is beyond any world: " + goal);
        }
        return goal;
    }
}
