package dev.plesio.client;

import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.CornerTolerance;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Pathfinder;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import java.util.ArrayList;
import java.util.List;

/**
 * Splits a slow frame. The server refuses a motion that starts far from where the last one had led, or behind a wall
 * from there, so the way that the avatar must have gone during the frame is sent first, as motions of its own.
 * They are straight walks whatever the model, and keep the ghost's orientation.
 */
final class CatchUpMotions {
    /** A search this large finds any way that a few seconds of walking can cover. */
    private static final int MAX_SEARCHED_TILES = 20_000;

    private static final int MAX_HALVINGS = 6;

    private final MotionSender sender;

    CatchUpMotions(MotionSender sender) {
        this.sender = sender;
    }

    /**
     * Leads the ghost from a start to a goal by {@code endMs}, and returns how far it got.
     *
     * @param startIsGuessed whether the start is this library's choice and not a place that the game gave
     */
    Vec3 span(Motion start, long endMs, Vec3 goal, boolean startIsGuessed) {
        long spanMs = endMs - start.timeMs();
        Vec3 from = Centimetres.roundPosition(start.position());
        Terrain terrain = sender.terrain().from(from);
        List<Vec3> way = wayBetween(from, Centimetres.roundPosition(goal), terrain);
        if (way.isEmpty() && startIsGuessed && !terrain.patches().isEmpty()) {
            // A door has closed between the ghost and the game's avatar.
            walk(List.of(from, from), start.timeMs(), endMs, from.z());
            return from;
        }
        double length = lengthOf(way);
        // A detour or a guessed start is this library's own, and may recur, so it must not spend the allowance.
        double slackM = way.size() > 2 || startIsGuessed ? 0 : sender.rules().allowanceM() / 2;
        double reach = sender.rules().maxSpeed() * spanMs / 1000 + slackM;
        boolean cutShort = length > reach;
        if (way.isEmpty() || (cutShort && way.size() == 2 && !startIsGuessed)) {
            // The game went into a wall, or too fast on the straight. That is for the server to judge.
            return goal;
        }
        if (cutShort) {
            way = firstPart(way, reach);
        }
        for (int i = 2; i < way.size() && !terrain.equals(sender.terrain()); i++) {
            // A door that has closed on the avatar is open only until a motion starts outside it.
            if (!sender.terrain().from(way.get(i - 1)).isClear(way.get(i - 1), way.get(i))) {
                way = way.subList(0, i);
                cutShort = true;
            }
        }
        Vec3 end = cutShort ? way.get(way.size() - 1) : goal;
        if (startIsGuessed) {
            double climb = sender.rules().maxClimb() * spanMs / 1000;
            double startZ = way.get(0).z();
            end = atHeight(end, Math.max(startZ - climb, Math.min(startZ + climb, goal.z())));
        }
        walk(way, start.timeMs(), endMs, end.z());
        return end;
    }

    /** Speed and climb are both steady, since either may be at its maximum. */
    private void walk(List<Vec3> way, long startMs, long endMs, double endZ) {
        double length = lengthOf(way);
        double walked = 0;
        Vec3 start = way.get(0);
        Vec3 from = start;
        long fromMs = startMs;
        for (int i = 1; i < way.size(); i++) {
            walked += from.groundDistanceTo(way.get(i));
            double share = i == way.size() - 1 ? 1 : walked / length;
            Vec3 to = atHeight(way.get(i), start.z() + (endZ - start.z()) * share);
            long toMs = startMs + (long) ((endMs - startMs) * share);
            leg(from, fromMs, to, toMs, MAX_HALVINGS);
            from = to;
            fromMs = toMs;
        }
    }

    /** A leg is halved when one motion would not get there: it outlasts a heartbeat, or rounding clips a corner. */
    private void leg(Vec3 from, long fromMs, Vec3 to, long toMs, int halvings) {
        Vec3 velocity = toMs == fromMs ? Vec3.ZERO : to.minus(from).times(1000.0 / (toMs - fromMs));
        Motion motion = Motion.walking(fromMs, from, sender.rules().clamp(velocity))
                .withOrientation(sender.ghost().orientationAt(fromMs))
                .rounded();
        if (halvings == 0 || sender.canHop(sender.track(motion), toMs, to)) {
            sender.add(motion);
            return;
        }
        Vec3 middle = from.towards(to, 0.5);
        long middleMs = fromMs + (toMs - fromMs) / 2;
        leg(from, fromMs, middle, middleMs, halvings - 1);
        leg(middle, middleMs, to, toMs, halvings - 1);
    }

    private List<Vec3> wayBetween(Vec3 from, Vec3 to, Terrain terrain) {
        if (!terrain.isOpen(to) || Math.abs(to.z() - from.z()) > sender.rules().maxHeightM()) {
            return List.of();
        }
        if (terrain.isClear(from, to)) {
            return List.of(from, to);
        }
        return CornerTolerance.corner(from, to, sender.rules(), terrain)
                .map(turn -> List.of(from, turn, to))
                .orElseGet(() -> new Pathfinder(terrain).waypoints(from, to, MAX_SEARCHED_TILES));
    }

    private static Vec3 atHeight(Vec3 point, double z) {
        return new Vec3(point.x(), point.y(), z);
    }

    private static double lengthOf(List<Vec3> way) {
        double length = 0;
        for (int i = 1; i < way.size(); i++) {
            length += way.get(i - 1).groundDistanceTo(way.get(i));
        }
        return length;
    }

    private static List<Vec3> firstPart(List<Vec3> way, double length) {
        List<Vec3> part = new ArrayList<>(way.subList(0, 1));
        double left = length;
        for (int i = 1; i < way.size() && left > 0; i++) {
            double leg = way.get(i - 1).groundDistanceTo(way.get(i));
            part.add(leg <= left ? way.get(i) : way.get(i - 1).towards(way.get(i), left / leg));
            left -= leg;
        }
        return part;
    }
}
