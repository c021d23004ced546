package dev.plesio.server.maps.navigation;

import dev.plesio.protocol.terrain.Geometry.Path;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.server.maps.navigation.MeshSearch.Point;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Leads a path round doors and solid entities. They come and go too often to be cut out of the mesh, and are much
 * smaller than its polygons. So where one is in the way, this searches by A* in half-metre steps on the mesh, until it
 * is back on the path. That finds the way round a crate as well as the other door of a house.
 */
final class ObstacleSearch {
    private static final double STEP_M = 0.5;

    /** A long leg is tested in pieces of this length, which follow the ground. */
    private static final double PIECE_M = 4;

    /** Heading greedily for the goal visits far fewer steps, and straightening makes up for most of the loss. */
    private static final double GREED = 1.5;

    /** A step costs about as much as visiting this many polygons. */
    private static final int POLYGONS_PER_STEP = 4;

    /** Straightening looks this many points ahead. */
    private static final int MAX_SKIPPED = 24;

    private record Cell(long x, long y, long floor) {
        static Cell of(Vec3 position) {
            return new Cell(
                    Math.round(position.x() / STEP_M),
                    Math.round(position.y() / STEP_M),
                    Math.round(position.z() / 1.5));
        }
    }

    private record Step(Point point, @Nullable Step before, double walkedM, double estimateM) {}

    private final MeshSearch mesh;
    private final BiPredicate<Vec3, Vec3> isClear;
    private int visitsLeft;

    ObstacleSearch(MeshSearch mesh, BiPredicate<Vec3, Vec3> isClear, int maxVisited) {
        this.mesh = mesh;
        this.isClear = isClear;
        this.visitsLeft = maxVisited / POLYGONS_PER_STEP;
    }

    /** The path with these corners, or one with the same ends that nothing blocks. */
    Path avoid(List<Point> corners) {
        List<Point> pieces = new ArrayList<>(corners.subList(0, 1));
        for (int i = 1; i < corners.size(); i++) {
            addPieces(corners.get(i - 1), corners.get(i), pieces);
        }
        int lastBlocked = pieces.size() - 1;
        while (lastBlocked > 0 && isClear(pieces.get(lastBlocked - 1), pieces.get(lastBlocked))) {
            lastBlocked--;
        }
        if (lastBlocked == 0) {
            return straightened(corners);
        }
        Point goal = pieces.get(pieces.size() - 1);
        if (!isClear(goal, goal)) {
            return Path.NONE;
        }
        List<Point> path = new ArrayList<>(pieces.subList(0, 1));
        for (int at = 0; at < pieces.size() - 1; ) {
            if (isClear(pieces.get(at), pieces.get(at + 1))) {
                path.add(pieces.get(++at));
            } else {
                at = detour(pieces, at, path);
                if (at < 0) {
                    return visitsLeft > 0 ? Path.NONE : Path.GAVE_UP;
                }
            }
        }
        return straightened(path);
    }

    /** Adds a way from one point of a path to any later one, and returns the index of that, or -1. */
    private int detour(List<Point> pieces, int from, List<Point> path) {
        int next = from + 1;
        while (!isClear(pieces.get(next), pieces.get(next))) {
            next++;
        }
        // The next free point may be walled in, so a later one will do as well.
        Vec3 aim = pieces.get(Math.min(next + 1, pieces.size() - 1)).position();
        PriorityQueue<Step> open = new PriorityQueue<>(Comparator.comparingDouble(Step::estimateM));
        Set<Cell> seen = new HashSet<>(List.of(Cell.of(pieces.get(from).position())));
        open.add(new Step(pieces.get(from), null, 0, 0));
        for (; !open.isEmpty() && visitsLeft > 0; visitsLeft--) {
            Step step = open.remove();
            for (int later = pieces.size() - 1; later >= next; later--) {
                Point rejoined = pieces.get(later);
                if (step.point.position().distanceTo(rejoined.position()) < 3 * STEP_M
                        && isDirect(step.point, rejoined)) {
                    addSteps(step, path);
                    path.add(rejoined);
                    return later;
                }
            }
            expand(step, aim, open, seen);
        }
        return -1;
    }

    private void expand(Step step, Vec3 aim, PriorityQueue<Step> open, Set<Cell> seen) {
        Vec3 here = step.point.position();
        Cell cell = Cell.of(here);
        for (long x = cell.x - 1; x <= cell.x + 1; x++) {
            for (long y = cell.y - 1; y <= cell.y + 1; y++) {
                if (seen.contains(new Cell(x, y, cell.floor))) {
                    continue;
                }
                Point reached = mesh.step(step.point, new Vec3(x * STEP_M, y * STEP_M, here.z()));
                if (isClear(step.point, reached) && seen.add(Cell.of(reached.position()))) {
                    double walkedM = step.walkedM + here.distanceTo(reached.position());
                    open.add(new Step(
                            reached,
                            step,
                            walkedM,
                            walkedM + GREED * reached.position().distanceTo(aim)));
                }
            }
        }
    }

    private static void addSteps(Step last, List<Point> path) {
        int first = path.size();
        for (Step step = last; step.before != null; step = step.before) {
            path.add(step.point);
        }
        Collections.reverse(path.subList(first, path.size()));
    }

    /** Leaves out each point that a walker can go straight past (string pulling). */
    private Path straightened(List<Point> path) {
        List<Vec3> kept = new ArrayList<>(List.of(path.get(0).position()));
        for (int at = 0; at < path.size() - 1; ) {
            int next = Math.min(path.size() - 1, at + MAX_SKIPPED);
            while (next > at + 1 && !isDirect(path.get(at), path.get(next))) {
                next--;
            }
            kept.add(path.get(next).position());
            at = next;
        }
        return new Path(kept, false);
    }

    private boolean isDirect(Point from, Point to) {
        if (!mesh.isStraight(from, to)) {
            return false;
        }
        List<Point> pieces = new ArrayList<>(List.of(from));
        addPieces(from, to, pieces);
        for (int i = 1; i < pieces.size(); i++) {
            if (!isClear(pieces.get(i - 1), pieces.get(i))) {
                return false;
            }
        }
        return true;
    }

    private void addPieces(Point from, Point to, List<Point> pieces) {
        int count = (int) Math.ceil(from.position().groundDistanceTo(to.position()) / PIECE_M);
        Point reached = from;
        for (int piece = 1; piece < count; piece++) {
            reached = mesh.step(reached, from.position().towards(to.position(), (double) piece / count));
            pieces.add(reached);
        }
        pieces.add(to);
    }

    private boolean isClear(Point from, Point to) {
        return isClear.test(from.position(), to.position());
    }
}
