package dev.plesio.server.maps.level;

import dev.plesio.protocol.terrain.Physics;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How to read a 3D level.
 *
 * @param headroomM how far the world reaches above the highest triangle
 * @param heightScaleM the height of a height map's largest possible sample
 * @param cache the folder that keeps navigation meshes, or null to keep none
 */
public record LevelOptions(
        Physics physics,
        double headroomM,
        double heightScaleM,
        @Nullable Path cache) {
    /** The settings' defaults, without a cache. */
    public static final LevelOptions DEFAULTS = new LevelOptions(Physics.USUAL, 100, 100, null);
}
