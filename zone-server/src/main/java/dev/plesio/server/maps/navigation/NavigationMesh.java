package dev.plesio.server.maps.navigation;

import dev.plesio.protocol.level.Navigation;
import dev.plesio.protocol.terrain.Geometry.Path;
import dev.plesio.protocol.terrain.Physics;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.random.RandomGenerator;
import org.recast4j.detour.NavMesh;

/** A level's navigation mesh. It never changes, so all zones search the same one. */
public final class NavigationMesh implements Navigation {
    private final NavMesh mesh;
    private final Physics physics;
    private final boolean cached;
    private final Regions regions;

    NavigationMesh(NavMesh mesh, Physics physics, boolean cached) {
        this.mesh = mesh;
        this.physics = physics;
        this.cached = cached;
        this.regions = new Regions(mesh);
    }

    /** Whether it was read from the cache, and not built. */
    public boolean wasCached() {
        return cached;
    }

    public int tiles() {
        return mesh.getTileCount();
    }

    public int polygons() {
        return regions.polygonsInMesh();
    }

    /** The area of the largest connected part, in square metres. */
    public double largestAreaM2() {
        return regions.areaM2();
    }

    /** Whether a path can start or end at a position. */
    public boolean isNear(Vec3 position) {
        return new MeshSearch(mesh, physics).nearest(position) != null;
    }

    /** Searches the polygons first. Only if something stands on that path does it search in small steps. */
    @Override
    public Path findPath(Vec3 from, Vec3 to, BiPredicate<Vec3, Vec3> isClear, int maxVisited) {
        MeshSearch search = new MeshSearch(mesh, physics);
        MeshSearch.Point start = search.nearest(from);
        MeshSearch.Point goal = search.nearest(to);
        if (start == null || goal == null || !regions.areConnected(start.polygon(), goal.polygon())) {
            return Path.NONE;
        }
        List<MeshSearch.Point> corners = search.corners(start, goal, maxVisited);
        if (corners.isEmpty()) {
            return Path.GAVE_UP;
        }
        return new ObstacleSearch(search, isClear, maxVisited).avoid(corners);
    }

    @Override
    public Vec3 randomPoint(RandomGenerator random) {
        return new MeshSearch(mesh, physics)
                .onPolygon(regions.randomPoint(random))
                .position();
    }
}
