package dev.plesio.server.maps.navigation;

import dev.plesio.protocol.terrain.Physics;
import dev.plesio.protocol.terrain.Vec3;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.recast4j.detour.DefaultQueryFilter;
import org.recast4j.detour.MeshTile;
import org.recast4j.detour.NavMesh;
import org.recast4j.detour.NavMeshQuery;
import org.recast4j.detour.Poly;
import org.recast4j.detour.QueryFilter;
import org.recast4j.detour.StraightPathItem;

/** Detour's queries, in the world's axes. One thread uses it for one search. */
final class MeshSearch {
    /** A position on the mesh, and the polygon that has it. */
    record Point(Vec3 position, long polygon) {}

    private static final QueryFilter ALL = new DefaultQueryFilter();

    /** How far to the side the mesh may be from a position. It keeps a body's radius from walls, and more on hills. */
    private static final float REACH_M = 2;

    /** Two positions over each other are on the same floor if they are this near. */
    private static final double SAME_FLOOR_M = 1;

    private final NavMeshQuery query;
    private final float[] reach;

    MeshSearch(NavMesh mesh, Physics physics) {
        this.query = new NavMeshQuery(mesh);
        float sideM = REACH_M + (float) physics.bodyRadiusM();
        // A player at the top of a jump is still near the floor under it.
        this.reach = new float[] {sideM, 2 * (float) physics.bodyHeightM(), sideM};
    }

    @Nullable
    Point nearest(Vec3 position) {
        var found = query.findNearestPoly(Axes.toRecast(position), reach, ALL);
        return found.failed() || found.result.getNearestRef() == 0
                ? null
                : new Point(Axes.toWorld(found.result.getNearestPos(), 0), found.result.getNearestRef());
    }

    /** The point of a polygon that is nearest to this one, at the height of the ground. */
    Point onPolygon(Point point) {
        var nearest = query.closestPointOnPoly(point.polygon, Axes.toRecast(point.position));
        return nearest.failed() ? point : new Point(Axes.toWorld(nearest.result.getClosest(), 0), point.polygon);
    }

    /** The corners of the shortest path, with both ends, or none if the search would visit too many polygons. */
    List<Point> corners(Point start, Point goal, int maxVisited) {
        QueryFilter limited = new DefaultQueryFilter() {
            @Override
            public boolean passFilter(long polygon, MeshTile tile, Poly shape) {
                return visited++ < 4L * maxVisited;
            }

            /** Counts each polygon once for each of its neighbours, of which it has about four. */
            private long visited;
        };
        float[] from = Axes.toRecast(start.position);
        float[] to = Axes.toRecast(goal.position);
        var corridor = query.findPath(start.polygon, goal.polygon, from, to, limited);
        if (!corridor.status.isSuccess()) {
            return List.of();
        }
        List<Point> corners = new ArrayList<>();
        for (StraightPathItem corner : query.findStraightPath(from, to, corridor.result, Integer.MAX_VALUE, 0).result) {
            corners.add(
                    corner.getRef() == 0
                            ? goal
                            : onPolygon(new Point(Axes.toWorld(corner.getPos(), 0), corner.getRef())));
        }
        return corners;
    }

    /** Where a walker ends up that heads for a place nearby, sliding along the mesh's edges. */
    Point step(Point from, Vec3 towards) {
        var moved = query.moveAlongSurface(from.polygon, Axes.toRecast(from.position), Axes.toRecast(towards), ALL);
        if (moved.failed() || moved.result.getVisited().isEmpty()) {
            return from;
        }
        List<Long> visited = moved.result.getVisited();
        return onPolygon(new Point(Axes.toWorld(moved.result.getResultPos(), 0), visited.get(visited.size() - 1)));
    }

    /** Whether the straight line between two points stays on the mesh, and arrives on the second one's floor. */
    boolean isStraight(Point from, Point to) {
        var ray = query.raycast(from.polygon, Axes.toRecast(from.position), Axes.toRecast(to.position), ALL, 0, 0);
        if (ray.failed() || ray.result.t < 0.9999 || ray.result.path.isEmpty()) {
            return false;
        }
        long last = ray.result.path.get(ray.result.path.size() - 1);
        return onPolygon(new Point(to.position, last)).position.distanceTo(to.position) < SAME_FLOOR_M;
    }
}
