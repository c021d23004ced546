package dev.plesio.protocol.terrain;

import dev.plesio.protocol.terrain.search.OpenSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Finds shortest paths by A*, in eight directions. A diagonal step needs both tiles beside it open, and
 * a tile that a solid covers in part counts as blocked. Of equally short
 * paths it follows only the one that takes its diagonal steps first (canonical ordering).
 *
 * <p>One thread may reuse it. A search costs time and memory in proportion to the tiles that it visits,
 * whatever the terrain's size.
 */
public final class Pathfinder {
    /** Integer costs make equally long paths tie exactly. Their ratio is the square root of 2, to 16 digits. */
    private static final long STRAIGHT_COST = 93_222_358;

    private static final long DIAGONAL_COST = 131_836_323;

    private final Terrain terrain;
    private final Clearance clearance;
    private final OpenSet openSet = new OpenSet();
    private boolean reachedLimit;

    public Pathfinder(Terrain terrain) {
        this.terrain = terrain;
        this.clearance = new Clearance(terrain);
    }

    /** The shortest route, or empty if an end is blocked or walls separate the two. */
    public Optional<Route> route(Tile from, Tile to) {
        return route(from, to, Integer.MAX_VALUE);
    }

    /** The shortest route, or none if there is none or the search would visit more than {@code maxVisitedTiles}. */
    public Optional<Route> route(Tile from, Tile to, int maxVisitedTiles) {
        reachedLimit = false;
        if (terrain.isObstructed(from.x(), from.y()) || terrain.isObstructed(to.x(), to.y())) {
            return Optional.empty();
        }
        openSet.clear();
        openSet.offer(from.x(), from.y(), OpenSet.NONE, 0, estimate(from.x(), from.y(), to));
        for (int visited = 0; visited < maxVisitedTiles && !openSet.isEmpty(); visited++) {
            int node = openSet.visitNext();
            if (openSet.x(node) == to.x() && openSet.y(node) == to.y()) {
                return Optional.of(routeTo(node));
            }
            offerNeighbours(node, to);
        }
        reachedLimit = !openSet.isEmpty();
        return Optional.empty();
    }

    /** Whether the last search found nothing only because it had visited {@code maxVisitedTiles} tiles. */
    public boolean reachedLimit() {
        return reachedLimit;
    }

    /**
     * A path from {@code from} to {@code to}, both included, straightened where possible (string pulling); empty if no
     * route is found. Each segment is clear, and keeps 0.3 of a tile from any wall that neither end of the path is
     * nearer to. Turns are at tile centres, at the height of {@code from}. A straight path needs no search, and so
     * ignores {@code maxVisitedTiles}.
     */
    public List<Vec3> waypoints(Vec3 from, Vec3 to, int maxVisitedTiles) {
        reachedLimit = false;
        if (!terrain.isOpen(from) || !terrain.isOpen(to)) {
            return List.of();
        }
        if (terrain.isFlat() || clearance.allows(from, to)) {
            return List.of(from, to);
        }
        Tile first = freeTileBy(from);
        Tile last = freeTileBy(to);
        // The first pass turns wherever it loses sight of the route; the second drops the turns it did not need.
        return route(first, last, maxVisitedTiles)
                .map(route -> pullStraight(pullStraight(throughCentres(from, route, to))))
                .orElse(List.of());
    }

    /** A point's own tile or, if a solid covers a part of that, the nearest free one beside it that is in sight. */
    private Tile freeTileBy(Vec3 point) {
        Tile own = terrain.tileOf(point);
        Tile best = own;
        double bestM = terrain.isObstructed(own.x(), own.y()) ? Double.POSITIVE_INFINITY : 0;
        for (int i = 0; i < 9 && bestM > 0; i++) {
            Tile tile = new Tile(own.x() + i % 3 - 1, own.y() + i / 3 - 1);
            Vec3 centre = terrain.centreOf(tile);
            if (point.groundDistanceTo(centre) < bestM
                    && !terrain.isObstructed(tile.x(), tile.y())
                    && terrain.isClear(point, centre)) {
                best = tile;
                bestM = point.groundDistanceTo(centre);
            }
        }
        return best;
    }

    /** Leaves out each neighbour that the node's parent reaches as cheaply another way. */
    private void offerNeighbours(int node, Tile goal) {
        int parent = openSet.parent(node);
        if (parent == OpenSet.NONE) {
            for (int quadrant = 0; quadrant < 4; quadrant++) {
                offerQuadrant(node, (quadrant & 1) * 2 - 1, (quadrant & 2) - 1, goal);
            }
            return;
        }
        int x = openSet.x(node);
        int y = openSet.y(node);
        int dx = x - openSet.x(parent);
        int dy = y - openSet.y(parent);
        if (dx != 0 && dy != 0) {
            offerQuadrant(node, dx, dy, goal);
            return;
        }
        offerStep(node, dx, dy, goal);
        // A straight path turns only where a wall beside it has ended.
        for (int side = -1; side <= 1; side += 2) {
            if (terrain.isObstructed(x - dx + side * dy, y - dy + side * dx)) {
                offerQuadrant(node, dx + side * dy, dy + side * dx, goal);
            }
        }
    }

    /** Offers a diagonal step, and the two straight ones beside it. */
    private void offerQuadrant(int node, int dx, int dy, Tile goal) {
        boolean openInX = offerStep(node, dx, 0, goal);
        boolean openInY = offerStep(node, 0, dy, goal);
        if (openInX && openInY) {
            offerStep(node, dx, dy, goal);
        }
    }

    /** Returns whether the tile is open. */
    private boolean offerStep(int node, int dx, int dy, Tile goal) {
        int x = openSet.x(node) + dx;
        int y = openSet.y(node) + dy;
        if (terrain.isObstructed(x, y)) {
            return false;
        }
        long cost = openSet.cost(node) + (dx != 0 && dy != 0 ? DIAGONAL_COST : STRAIGHT_COST);
        openSet.offer(x, y, node, cost, estimate(x, y, goal));
        return true;
    }

    /** The heuristic: the cost of the path if nothing blocked it (octile distance). */
    private static long estimate(int x, int y, Tile goal) {
        long dx = Math.abs((long) goal.x() - x);
        long dy = Math.abs((long) goal.y() - y);
        return Math.min(dx, dy) * DIAGONAL_COST + Math.abs(dx - dy) * STRAIGHT_COST;
    }

    private Route routeTo(int last) {
        List<Tile> tiles = new ArrayList<>();
        for (int node = last; node != OpenSet.NONE; node = openSet.parent(node)) {
            tiles.add(new Tile(openSet.x(node), openSet.y(node)));
        }
        Collections.reverse(tiles);
        return new Route(tiles);
    }

    private List<Vec3> throughCentres(Vec3 from, Route route, Vec3 to) {
        List<Vec3> points = new ArrayList<>(route.tiles().size() + 2);
        points.add(from);
        for (Tile tile : route.tiles()) {
            Vec3 centre = terrain.centreOf(tile);
            points.add(new Vec3(centre.x(), centre.y(), from.z()));
        }
        points.add(to);
        return points;
    }

    private List<Vec3> pullStraight(List<Vec3> points) {
        List<Vec3> kept = new ArrayList<>();
        kept.add(points.get(0));
        int at = 0;
        while (at < points.size() - 1) {
            at = farInSight(points, at);
            kept.add(points.get(at));
        }
        return List.copyOf(kept);
    }

    /**
     * Finds a far point in line of sight by galloping search. Trying each in turn would be quadratic along a corridor.
     */
    private int farInSight(List<Vec3> points, int start) {
        int reached = start + 1;
        int stride = 1;
        while (stride > 0 && reached < points.size() - 1) {
            int tried = Math.min(reached + stride, points.size() - 1);
            if (clearance.allows(points.get(start), points.get(tried))) {
                reached = tried;
                stride *= 2;
            } else {
                stride /= 2;
            }
        }
        return reached;
    }
}
