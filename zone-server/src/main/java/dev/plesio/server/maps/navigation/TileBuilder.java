package dev.plesio.server.maps.navigation;

import dev.plesio.protocol.level.Bounds3;
import dev.plesio.protocol.level.HeightMap;
import dev.plesio.protocol.level.TriangleMesh;
import dev.plesio.protocol.level.Triangles;
import dev.plesio.protocol.terrain.Physics;
import it.unimi.dsi.fastutil.floats.FloatArrayList;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.recast4j.detour.MeshData;
import org.recast4j.detour.NavMeshBuilder;
import org.recast4j.detour.NavMeshDataCreateParams;
import org.recast4j.recast.AreaModification;
import org.recast4j.recast.Heightfield;
import org.recast4j.recast.PolyMesh;
import org.recast4j.recast.PolyMeshDetail;
import org.recast4j.recast.RecastBuilder;
import org.recast4j.recast.RecastConfig;
import org.recast4j.recast.RecastConstants;
import org.recast4j.recast.RecastRasterization;
import org.recast4j.recast.Span;
import org.recast4j.recast.Telemetry;

/**
 * Builds the polygons of one square of a level. Doorways and stairs need voxels of half a body's radius, but most of a
 * large level is open country, where voxels of a metre give the same polygons for a twenty-fifth of the work.
 * Thread-safe.
 */
final class TileBuilder {
    static final int TILE_M = 32;
    static final int POLYGON_CORNERS = 6;

    /** The steepest slope that a path takes, in degrees, unless players can climb less. */
    static final int MAX_SLOPE_DEGREES = 45;

    private static final float VOXEL_HEIGHT_M = 0.1f;
    private static final int MAX_FINE_CELLS = 320;
    private static final int WALKABLE = 1;

    /** Smaller islands, such as the top of a table, are left out. In square metres. */
    private static final float MIN_REGION_M2 = 2;

    private static final float MERGED_REGION_M2 = 36;
    private static final float DETAIL_SAMPLE_M = 3;
    private static final float DETAIL_ERROR_M = 0.3f;

    /** The triangles over a square, in Recast's axes. */
    private static final class Input {
        final FloatArrayList corners = new FloatArrayList();
        final IntArrayList areas = new IntArrayList();
        boolean hasWalls;
        float lowest = Float.POSITIVE_INFINITY;
        float highest = Float.NEGATIVE_INFINITY;
    }

    private final Triangles triangles;
    private final Physics physics;
    private final Bounds3 bounds;
    private final int slopeDegrees;
    private final RecastConfig fine;
    private final RecastConfig coarse;

    TileBuilder(Triangles triangles, Physics physics) {
        this.triangles = triangles;
        this.physics = physics;
        this.bounds = triangles.bounds();
        this.slopeDegrees = slopeDegrees(physics);
        this.fine =
                config(Math.min(MAX_FINE_CELLS, (int) Math.ceil(2 * TILE_M / physics.bodyRadiusM())), physics.stepM());
        // A voxel's neighbours on the steepest slope must not count as ledges.
        this.coarse = config(TILE_M, Math.max(physics.stepM(), 2.2 * Math.tan(Math.toRadians(slopeDegrees))));
    }

    static int slopeDegrees(Physics physics) {
        return Math.min(MAX_SLOPE_DEGREES, physics.maxSlopeDegrees());
    }

    int columns() {
        return (int) (bounds.size().x() / TILE_M) + 1;
    }

    int rows() {
        return (int) (bounds.size().y() / TILE_M) + 1;
    }

    /** Null if nothing in the square can be walked on. */
    @Nullable
    MeshData build(int column, int row) {
        Input input = gather(area(column, row, coarse));
        if (input.areas.isEmpty()) {
            return null;
        }
        boolean heightMap = triangles instanceof HeightMap;
        if (heightMap || !input.hasWalls) {
            Heightfield voxels = rasterize(input, area(column, row, coarse), coarse);
            if (heightMap || isOpenCountry(voxels)) {
                return polygons(column, row, voxels, coarse);
            }
        }
        return polygons(column, row, rasterize(input, area(column, row, fine), fine), fine);
    }

    private RecastConfig config(int cells, double climbM) {
        float cellM = (float) TILE_M / cells;
        // Recast rounds the radius up to whole cells, and the climb down.
        float radiusM = (float) physics.bodyRadiusM() - 0.001f;
        return new RecastConfig(
                true,
                cells,
                cells,
                RecastConfig.calcBorder(radiusM, cellM),
                RecastConstants.PartitionType.WATERSHED,
                cellM,
                VOXEL_HEIGHT_M,
                slopeDegrees,
                cells != TILE_M,
                true,
                true,
                (float) physics.bodyHeightM() - 0.001f,
                radiusM,
                (float) climbM + 0.001f,
                MIN_REGION_M2,
                MERGED_REGION_M2,
                TILE_M,
                1.3f,
                POLYGON_CORNERS,
                true,
                Math.max(1, DETAIL_SAMPLE_M / cellM),
                DETAIL_ERROR_M / VOXEL_HEIGHT_M,
                new AreaModification(WALKABLE));
    }

    /** A square with the border that Recast needs to make its edges meet its neighbours'. */
    private Bounds3 area(int column, int row, RecastConfig config) {
        double borderM = config.borderSize * config.cs;
        double x = bounds.minX() + column * TILE_M;
        double y = bounds.minY() + row * TILE_M;
        return new Bounds3(
                x - borderM,
                y - borderM,
                bounds.minZ() - 1,
                x + TILE_M + borderM,
                y + TILE_M + borderM,
                bounds.maxZ() + 1);
    }

    private Input gather(Bounds3 area) {
        Input input = new Input();
        double maxRise = Math.tan(Math.toRadians(slopeDegrees)) + 1e-3;
        triangles.visit(area, (corners, at) -> {
            if (!overlaps(corners, at, area.minX(), area.maxX())
                    || !overlaps(corners, at + 1, area.minY(), area.maxY())) {
                return;
            }
            for (int i = at; i < at + TriangleMesh.FLOATS; i += 3) {
                input.corners.add(corners[i]);
                input.corners.add(corners[i + 2]);
                input.corners.add(corners[i + 1]);
                input.lowest = Math.min(input.lowest, corners[i + 2]);
                input.highest = Math.max(input.highest, corners[i + 2]);
            }
            int first = input.corners.size() - TriangleMesh.FLOATS;
            var a = Axes.toWorld(input.corners.elements(), first);
            var normal = Axes.toWorld(input.corners.elements(), first + 3)
                    .minus(a)
                    .cross(Axes.toWorld(input.corners.elements(), first + 6).minus(a));
            boolean walkable = normal.groundLength() <= Math.abs(normal.z()) * maxRise;
            input.areas.add(walkable ? WALKABLE : RecastConstants.RC_NULL_AREA);
            input.hasWalls |= !walkable;
        });
        return input;
    }

    private static boolean overlaps(float[] corners, int at, double min, double max) {
        return Math.max(corners[at], Math.max(corners[at + 3], corners[at + 6])) >= min
                && Math.min(corners[at], Math.min(corners[at + 3], corners[at + 6])) <= max;
    }

    private static Heightfield rasterize(Input input, Bounds3 area, RecastConfig config) {
        int cells = config.tileSizeX + 2 * config.borderSize;
        // Recast counts heights in few bits, so each tile counts from its own lowest point.
        float[] low = {(float) area.minX(), (float) Math.floor(input.lowest) - 1, (float) area.minY()};
        float[] high = {(float) area.maxX(), input.highest + 1, (float) area.maxY()};
        Heightfield voxels = new Heightfield(cells, cells, low, high, config.cs, config.ch, config.borderSize);
        int count = input.areas.size();
        int[] indices = new int[3 * count];
        Arrays.setAll(indices, index -> index);
        RecastRasterization.rasterizeTriangles(
                voxels, input.corners.elements(), indices, input.areas.elements(), count, 1, new Telemetry());
        return voxels;
    }

    /** Whether every column has as many floors as every other, so that none of them ends here. */
    private static boolean isOpenCountry(Heightfield voxels) {
        int floors = floorsOf(voxels.spans[0]);
        return floors > 0 && Arrays.stream(voxels.spans).allMatch(lowest -> floorsOf(lowest) == floors);
    }

    private static int floorsOf(@Nullable Span lowest) {
        int floors = 0;
        for (Span span = lowest; span != null; span = span.next) {
            floors++;
        }
        return floors;
    }

    private @Nullable MeshData polygons(int column, int row, Heightfield voxels, RecastConfig config) {
        RecastBuilder.RecastBuilderResult built =
                new RecastBuilder().build(column, row, List::of, config, voxels, new Telemetry());
        PolyMesh mesh = built.getMesh();
        PolyMeshDetail detail = built.getMeshDetail();
        if (mesh.npolys == 0) {
            return null;
        }
        Arrays.fill(mesh.flags, WALKABLE);
        NavMeshDataCreateParams tile = new NavMeshDataCreateParams();
        tile.verts = mesh.verts;
        tile.vertCount = mesh.nverts;
        tile.polys = mesh.polys;
        tile.polyAreas = mesh.areas;
        tile.polyFlags = mesh.flags;
        tile.polyCount = mesh.npolys;
        tile.nvp = mesh.nvp;
        tile.detailMeshes = detail.meshes;
        tile.detailVerts = detail.verts;
        tile.detailVertsCount = detail.nverts;
        tile.detailTris = detail.tris;
        tile.detailTriCount = detail.ntris;
        tile.walkableHeight = config.walkableHeightWorld;
        tile.walkableRadius = config.walkableRadiusWorld;
        tile.walkableClimb = Math.max(config.walkableClimbWorld, (float) physics.bodyHeightM() / 2);
        tile.bmin = mesh.bmin;
        tile.bmax = mesh.bmax;
        tile.cs = config.cs;
        tile.ch = config.ch;
        tile.tileX = column;
        tile.tileZ = row;
        tile.buildBvTree = true;
        return NavMeshBuilder.createNavMeshData(tile);
    }
}
