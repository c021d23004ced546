package dev.plesio.server.maps.navigation;

import dev.plesio.protocol.terrain.Vec3;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.random.RandomGenerator;
import org.recast4j.detour.MeshTile;
import org.recast4j.detour.NavMesh;
import org.recast4j.detour.Poly;

/**
 * Labels the connected regions of a navigation mesh, so that a goal that cannot be reached costs no search, and draws
 * random points from the largest. Immutable.
 */
final class Regions {
    private final NavMesh mesh;
    private final Long2IntOpenHashMap regionOf = new Long2IntOpenHashMap();
    private long[] polygons = {};

    /** The area of the largest region's polygons, up to and including each. */
    private double[] areaSums = {0};

    Regions(NavMesh mesh) {
        this.mesh = mesh;
        for (int index = 0; index < mesh.getMaxTiles(); index++) {
            MeshTile tile = mesh.getTile(index);
            for (int polygon = 0; polygon < tile.data.header.polyCount; polygon++) {
                long first = mesh.getPolyRefBase(tile) | polygon;
                if (!regionOf.containsKey(first)) {
                    keepIfLargest(flood(first));
                }
            }
        }
    }

    int polygonsInMesh() {
        return regionOf.size();
    }

    double areaM2() {
        return areaSums[areaSums.length - 1];
    }

    boolean areConnected(long polygon, long other) {
        return regionOf.get(polygon) == regionOf.get(other);
    }

    /** Its height is that of the polygon's plane. */
    MeshSearch.Point randomPoint(RandomGenerator random) {
        int found = Arrays.binarySearch(areaSums, random.nextDouble() * areaM2());
        long polygon = polygons[found >= 0 ? found : -found - 1];
        Vec3[] corners = cornersOf(polygon);
        double left = random.nextDouble() * areaOf(corners);
        int last = 2;
        for (; last < corners.length - 1 && left > fanArea(corners, last); last++) {
            left -= fanArea(corners, last);
        }
        Vec3 onEdge = corners[last - 1].towards(corners[last], random.nextDouble());
        return new MeshSearch.Point(corners[0].towards(onEdge, Math.sqrt(random.nextDouble())), polygon);
    }

    private long[] flood(long first) {
        int region = regionOf.size();
        LongArrayList members = LongArrayList.of(first);
        regionOf.put(first, region);
        for (int next = 0; next < members.size(); next++) {
            var found = mesh.getTileAndPolyByRef(members.getLong(next)).result;
            MeshTile tile = found.first;
            for (int link = tile.polyLinks[found.second.index];
                    link != NavMesh.DT_NULL_LINK;
                    link = tile.links.get(link).next) {
                long neighbour = tile.links.get(link).ref;
                if (!regionOf.containsKey(neighbour)) {
                    regionOf.put(neighbour, region);
                    members.add(neighbour);
                }
            }
        }
        return members.toLongArray();
    }

    private void keepIfLargest(long[] members) {
        double[] sums = new double[members.length];
        double sum = 0;
        for (int i = 0; i < members.length; i++) {
            sum += areaOf(cornersOf(members[i]));
            sums[i] = sum;
        }
        if (sum > areaM2()) {
            polygons = members;
            areaSums = sums;
        }
    }

    private Vec3[] cornersOf(long polygon) {
        var found = mesh.getTileAndPolyByRef(polygon).result;
        Poly shape = found.second;
        Vec3[] corners = new Vec3[shape.vertCount];
        Arrays.setAll(corners, corner -> Axes.toWorld(found.first.data.verts, 3 * shape.verts[corner]));
        return corners;
    }

    private static double areaOf(Vec3[] corners) {
        double area = 0;
        for (int last = 2; last < corners.length; last++) {
            area += fanArea(corners, last);
        }
        return area;
    }

    private static double fanArea(Vec3[] corners, int last) {
        return Math.abs(corners[last - 1]
                        .minus(corners[0])
                        .cross(corners[last].minus(corners[0]))
                        .z())
                / 2;
    }
}
