package dev.plesio.client.internal.avatar;

import dev.plesio.protocol.motion.Centimetres;
import dev.plesio.protocol.motion.CornerTolerance;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Pathfinder;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import java.util.ArrayList;
import java.util.List;

/**
 * Fills in the path that the avatar took during a slow frame. The server refuses a motion that starts far from the
 * extrapolated position, or behind a wall from it. So the client first sends the path between the two as backdated
 * motions. These are straight lines whatever the model, and keep the extrapolated orientation.
 */
final class CatchUpMotions {
    /** Enough for the pathfinder to find any path that a few seconds of walking can cover. */
    private static final int MAX_SEARCHED_TILES = 20_000;

    private static final int MAX_HALVINGS = 6;

    private final MotionSender sender;

    CatchUpMotions(MotionSender sender) {
        this.sender = sender;
    }

    /**
     * Sends motions that lead from {@code start} towards {@code goal} by {@code endMs}, and returns the position
     * reached.
     *
     * @param startIsGuessed whether this library chose the start, rather than the game
     */
    Vec3 send(Motion start, long endMs, Vec3 goal, boolean startIsGuessed) {
        long spanMs = endMs - start.timeMs();
        Vec3 from = Centimetres.roundPosition(start.position());
        Terrain terrain = sender.terrain().from(from);
        List<Vec3> path = pathBetween(from, Centimetres.roundPosition(goal), terrain);
        if (path.isEmpty()
                && startIsGuessed
                && !(terrain.patches().isEmpty() && terrain.solids().isEmpty())) {
            // A door or a solid has closed between the extrapolated position and the game's position.
            walk(List.of(from, from), start.timeMs(), endMs, from.z());
            return from;
        }
        double length = lengthOf(path);
        // A detour or a guessed start is this library's choice and may recur, so it must not use up the movement
        // tolerance.
        double slackM = path.size() > 2 || startIsGuessed ? 0 : sender.rules().allowanceM() / 2;
        double reach = sender.rules().maxSpeed() * spanMs / 1000 + slackM;
        boolean cutShort = length > reach;
        if (path.isEmpty() || (cutShort && path.size() == 2 && !startIsGuessed)) {
            // The game moved into a wall, or too fast in a straight line. Send that as it is: the server will refuse
            // it.
            return goal;
        }
        if (cutShort) {
            path = firstPart(path, reach);
        }
        for (int i = 2; i < path.size() && !terrain.equals(sender.terrain()); i++) {
            // A door that has closed on the avatar is open only until a motion starts outside it.
            if (!sender.terrain().from(path.get(i - 1)).isClear(path.get(i - 1), path.get(i))) {
                path = path.subList(0, i);
                cutShort = true;
            }
        }
        Vec3 end = cutShort ? path.get(path.size() - 1) : goal;
        if (startIsGuessed) {
            double climb = sender.rules().maxClimb() * spanMs / 1000;
            double startZ = path.get(0).z();
            end = atHeight(
                    end,
                    Math.max(startZ - sender.rules().maxFall() * spanMs / 1000, Math.min(startZ + climb, goal.z())));
        }
        walk(path, start.timeMs(), endMs, end.z());
        return end;
    }

    /** Sends a path at constant speed and constant climb, since either may already be at its maximum. */
    private void walk(List<Vec3> path, long startMs, long endMs, double endZ) {
        double length = lengthOf(path);
        double walked = 0;
        Vec3 start = path.get(0);
        Vec3 from = start;
        long fromMs = startMs;
        for (int i = 1; i < path.size(); i++) {
            walked += from.groundDistanceTo(path.get(i));
            double share = i == path.size() - 1 ? 1 : walked / length;
            Vec3 to = atHeight(path.get(i), start.z() + (endZ - start.z()) * share);
            long toMs = startMs + (long) ((endMs - startMs) * share);
            segment(from, fromMs, to, toMs, MAX_HALVINGS);
            from = to;
            fromMs = toMs;
        }
    }

    /**
     * Sends one segment. It is halved if one motion would not arrive: it outlasts a heartbeat, or rounding clips a
     * corner.
     */
    private void segment(Vec3 from, long fromMs, Vec3 to, long toMs, int halvings) {
        Vec3 velocity = toMs == fromMs ? Vec3.ZERO : to.minus(from).times(1000.0 / (toMs - fromMs));
        Motion motion = Motion.walking(fromMs, from, sender.rules().clamp(velocity))
                .withOrientation(sender.extrapolated().orientationAt(fromMs))
                .rounded();
        if (halvings == 0 || sender.canStartAt(sender.track(motion), toMs, to)) {
            sender.add(motion);
            return;
        }
        Vec3 middle = from.towards(to, 0.5);
        long middleMs = fromMs + (toMs - fromMs) / 2;
        segment(from, fromMs, middle, middleMs, halvings - 1);
        segment(middle, middleMs, to, toMs, halvings - 1);
    }

    private List<Vec3> pathBetween(Vec3 from, Vec3 to, Terrain terrain) {
        if (!terrain.isOpen(to)
                || (!terrain.isLevel()
                        && Math.abs(to.z() - from.z()) > sender.rules().maxHeightM())) {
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

    private static double lengthOf(List<Vec3> path) {
        double length = 0;
        for (int i = 1; i < path.size(); i++) {
            length += path.get(i - 1).groundDistanceTo(path.get(i));
        }
        return length;
    }

    private static List<Vec3> firstPart(List<Vec3> path, double length) {
        List<Vec3> part = new ArrayList<>(path.subList(0, 1));
        double left = length;
        for (int i = 1; i < path.size() && left > 0; i++) {
            double segment = path.get(i - 1).groundDistanceTo(path.get(i));
            part.add(segment <= left ? path.get(i) : path.get(i - 1).towards(path.get(i), left / segment));
            left -= segment;
        }
        return part;
    }
}
