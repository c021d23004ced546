package dev.plesio.server.core.rules.runtime;

import dev.plesio.game.Npc;
import dev.plesio.game.Transaction;
import dev.plesio.protocol.level.LevelGeometry;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Orientation;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.wire.SolidCodec;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.Locomotion;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.rules.solids.SolidShape;
import java.util.List;
import java.util.function.BiPredicate;

/**
 * The draft of an NPC, with its path following. Each leg between two waypoints is one motion, which the server and all
 * clients extrapolate in the same way.
 */
final class NpcDraft extends EntityDraft implements Npc, Transaction.Holdable {
    private static final double ARRIVED_M = 0.02;

    private boolean heldBack;

    NpcDraft(ZoneRuleContext context, RuleEntity entity) {
        super(context, entity, 0, context.nowMs());
    }

    @Override
    public boolean walkTo(Vec3 goal) {
        requireNotSolid("move");
        List<Vec3> path = isPushed() || isLed() ? List.of() : context.findPath(position(), finite(goal));
        if (!path.isEmpty()) {
            steer(path, false);
        }
        return !path.isEmpty();
    }

    @Override
    public void flyTo(Vec3 goal) {
        requireNotSolid("move");
        if (!isPushed() && !isLed()) {
            steer(List.of(finite(goal)), true);
        }
    }

    @Override
    public void stop() {
        if (locomotion.hasPath()) {
            halt(position(), nowMs());
        }
    }

    @Override
    public boolean isMoving() {
        return locomotion.hasPath() || isPushed() || (isLed() && !velocity().equals(Vec3.ZERO));
    }

    @Override
    public void face(Orientation orientation) {
        if (!orientation.isFinite()) {
            throw new IllegalArgumentException("the orientation is not finite: " + orientation);
        }
        if (equals(context.subject)) {
            requireNotSolid("turn once it stands");
        }
        if (isLed()) {
            return;
        }
        Motion motion = track.motion();
        if (!isPushed()) {
            Vec3 velocity = motion.walkMs() > 0 ? Vec3.ZERO : motion.velocity();
            motion = Motion.walking(nowMs(), position(), velocity).withMaxSpeed(motion.maxSpeed());
        }
        Orientation facing = kind().shape() == null ? orientation.wrapped() : SolidCodec.snapped(orientation);
        Motion turned = motion.withOrientation(facing).rounded();
        if (!turned.orientation().equals(track.motion().orientation())) {
            markChanged();
            track = worldInfo().track(turned).stoppedBySolids();
            noteSpot();
        }
    }

    @Override
    public void remove() {
        markChanged();
        phase = GameplayState.Phase.REMOVED;
        noteSpot();
    }

    @Override
    public void holdBack() {
        heldBack = true;
    }

    /** Whether it is to appear only through a transaction. */
    boolean isHeldBack() {
        return heldBack;
    }

    /** Keeps the spot of a solid entity that this rule has spawned. */
    void noteSpot() {
        SolidShape shape = kind().shape();
        if (shape != null && !equals(context.subject)) {
            context.solidDrafts().update(this, shape);
        }
    }

    @Override
    void changeSpeed() {
        if (locomotion.hasPath()) {
            startLeg(position(), nowMs(), locomotion.waypoints(), locomotion.flying());
        }
    }

    /**
     * Advances past the waypoints that have been reached, turning at the exact time of each. Renews the motion if its
     * heartbeat is due.
     */
    RuleEntity followPath() {
        while (locomotion.legEndMs() <= nowMs()) {
            List<Vec3> path = locomotion.waypoints();
            if (path.size() == 1) {
                halt(path.get(0), locomotion.legEndMs());
            } else {
                startLeg(path.get(0), locomotion.legEndMs(), path.subList(1, path.size()), locomotion.flying());
            }
        }
        if (locomotion.dueMs(track.motion(), track.rules()) <= nowMs()) {
            startLeg(position(), nowMs(), locomotion.waypoints(), locomotion.flying());
        }
        return finish();
    }

    /** Finds a new path if a door or a solid now blocks the current one. If there is none, the NPC walks up to that. */
    RuleEntity repath() {
        List<Vec3> old = locomotion.waypoints();
        BiPredicate<Vec3, Vec3> isClear = clearanceFrom(position());
        boolean clear = true;
        Vec3 from = track.motion().position();
        for (Vec3 waypoint : old) {
            clear &= isClear.test(from, waypoint);
            from = waypoint;
        }
        if (!clear) {
            List<Vec3> path = locomotion.flying() ? List.of() : context.findPath(position(), from);
            startLeg(position(), nowMs(), path.isEmpty() ? old : path, locomotion.flying());
        }
        return finish();
    }

    /**
     * Takes a new path. To save bandwidth, it keeps the current motion if that stays within the dead reckoning
     * threshold of the new leg.
     */
    private void steer(List<Vec3> path, boolean flying) {
        Vec3 from = position();
        long nowMs = nowMs();
        long lengthMs = travelTimeMs(from, path.get(0));
        long lastMs = Math.min(
                nowMs + lengthMs, track.motion().timeMs() + track.rules().heartbeatMs());
        Vec3 wanted = from.towards(path.get(0), (double) (lastMs - nowMs) / lengthMs);
        if (locomotion.legEndMs() != Long.MAX_VALUE
                && track.positionAt(lastMs).distanceTo(wanted)
                        <= kind().motionRules().thresholdM()
                && track.terrain().isClear(from, path.get(0))
                && clearanceFrom(from).test(from, path.get(0))
                && !(flying
                        && track.terrain().isLevel()
                        && track.terrain().geometry().sweep(from, path.get(0)) <= 1)) {
            markChanged();
            locomotion = locomotion.withPath(path, nowMs + lengthMs, flying);
        } else {
            startLeg(from, nowMs, path, flying);
        }
    }

    private void startLeg(Vec3 from, long startMs, List<Vec3> path, boolean flying) {
        Vec3 goal = path.get(0);
        if (speed() == Locomotion.IMMOBILE) {
            stand(from, startMs);
            locomotion = locomotion.withPath(path, Long.MAX_VALUE, flying);
            return;
        }
        long lengthMs = travelTimeMs(from, goal);
        if (from.distanceTo(goal) < ARRIVED_M) {
            stand(from, startMs);
        } else {
            follow(Motion.walking(startMs, from, goal.minus(from).times(1000.0 / lengthMs))
                    .withMaxSpeed(speed() > worldInfo().rules().maxSpeed() ? speed() : 0));
        }
        double wall = track.terrain().firstWall(from, goal);
        if (track.terrain().isLevel()) {
            wall = Math.min(wall, track.terrain().geometry().sweep(from, goal));
        }
        // A wall that is more than a heartbeat away is handled by a later motion of this leg.
        if (wall > 1 || wall * lengthMs > track.rules().heartbeatMs()) {
            locomotion = locomotion.withPath(path, startMs + lengthMs, flying);
        } else {
            long endMs = startMs + (long) Math.ceil(wall * lengthMs);
            locomotion = locomotion.withPath(List.of(track.positionAt(endMs)), endMs, flying);
        }
    }

    /** Tests a leg for what may have closed since a path was found. */
    private BiPredicate<Vec3, Vec3> clearanceFrom(Vec3 start) {
        Terrain terrain = context.terrain();
        return terrain.isLevel() ? LevelGeometry.of(terrain).clearanceFrom(start) : terrain.from(start)::isClear;
    }

    private void halt(Vec3 position, long timeMs) {
        stand(position, timeMs);
        locomotion = locomotion.halted(0);
    }

    private void stand(Vec3 position, long timeMs) {
        markChanged();
        if (!track.motion().velocity().equals(Vec3.ZERO)
                || track.motion().position().distanceTo(position) >= ARRIVED_M) {
            follow(Motion.standing(timeMs, position));
        }
    }

    private void follow(Motion motion) {
        markChanged();
        track = worldInfo()
                .track(motion.withOrientation(track.motion().orientation()).rounded())
                .stoppedBySolids();
    }

    private long travelTimeMs(Vec3 from, Vec3 to) {
        return Math.max(1, (long) Math.ceil(from.distanceTo(to) / speed() * 1000));
    }

    private boolean isLed() {
        return locomotion.riding().isLed();
    }

    private boolean isPushed() {
        return locomotion.pushedUntilMs() > nowMs();
    }

    private static Vec3 finite(Vec3 goal) {
        if (!(goal.distanceTo(Vec3.ZERO) <= 2 * Terrain.MAX_REACH_M)) {
            throw new IllegalArgumentException("the goal is not finite, or is beyond any world: " + goal);
        }
        return goal;
    }
}
