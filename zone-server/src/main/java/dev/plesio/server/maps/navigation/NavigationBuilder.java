package dev.plesio.server.maps.navigation;

import dev.plesio.protocol.level.Checksums;
import dev.plesio.protocol.level.Triangles;
import dev.plesio.protocol.terrain.Physics;
import dev.plesio.protocol.terrain.Vec3;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.recast4j.detour.MeshData;
import org.recast4j.detour.NavMesh;
import org.recast4j.detour.NavMeshParams;
import org.slf4j.LoggerFactory;

/** Reads a level's navigation mesh from the cache, or else builds its tiles on all cores and keeps them there. */
public final class NavigationBuilder {
    /** Raise it with any change to what {@link TileBuilder} makes, so that no older file is used. */
    private static final int VERSION = 1;

    /** A build of more tiles than this takes long enough to say so. */
    private static final int ANNOUNCED_TILES = 1_000;

    private NavigationBuilder() {}

    /**
     * The navigation mesh of these triangles.
     *
     * @param checksum that of the triangles
     * @param cache the folder that keeps meshes, or null to keep none
     * @throws IllegalArgumentException if no body fits anywhere
     */
    public static NavigationMesh build(
            Triangles triangles, long checksum, Physics physics, @Nullable Path cache, Consumer<String> warn) {
        long key = Checksums.add(checksum, VERSION);
        for (double value : List.of(physics.bodyRadiusM(), physics.bodyHeightM(), physics.stepM(), (double)
                TileBuilder.slopeDegrees(physics))) {
            key = Checksums.add(key, Double.doubleToLongBits(value));
        }
        NavigationCache file = cache == null ? null : new NavigationCache(cache, key);
        List<MeshData> tiles = file == null ? null : file.read();
        boolean cached = tiles != null;
        if (tiles == null) {
            tiles = buildTiles(new TileBuilder(triangles, physics));
        }
        if (tiles.isEmpty()) {
            throw new IllegalArgumentException("it has no floor on which a body fits. Export it in metres with Y up,"
                    + " and check world.body-radius and world.body-height");
        }
        if (file != null && !cached) {
            try {
                file.write(tiles);
            } catch (IOException problem) {
                warn.accept("the navigation mesh will be built again at each start, because it cannot be kept in "
                        + cache + " (" + problem + "); set world.cache to a folder that can be written");
            }
        }
        return new NavigationMesh(join(tiles, triangles.bounds().low()), physics, cached);
    }

    private static List<MeshData> buildTiles(TileBuilder builder) {
        int count = builder.columns() * builder.rows();
        if (count > ANNOUNCED_TILES) {
            LoggerFactory.getLogger(NavigationBuilder.class).info("Building a navigation mesh of {} tiles", count);
        }
        return IntStream.range(0, count)
                .parallel()
                .mapToObj(tile -> builder.build(tile % builder.columns(), tile / builder.columns()))
                .filter(Objects::nonNull)
                .toList();
    }

    private static NavMesh join(List<MeshData> tiles, Vec3 origin) {
        NavMeshParams params = new NavMeshParams();
        System.arraycopy(Axes.toRecast(origin), 0, params.orig, 0, 3);
        params.tileWidth = TileBuilder.TILE_M;
        params.tileHeight = TileBuilder.TILE_M;
        params.maxTiles = tiles.size();
        params.maxPolys = Short.MAX_VALUE;
        NavMesh mesh = new NavMesh(params, TileBuilder.POLYGON_CORNERS);
        tiles.forEach(tile -> mesh.addTile(tile, 0, 0));
        return mesh;
    }
}
