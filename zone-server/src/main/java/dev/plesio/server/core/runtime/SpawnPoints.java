package dev.plesio.server.core.runtime;

import dev.plesio.protocol.level.LevelGeometry;
import dev.plesio.protocol.terrain.OpenGround;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** Where new players appear: at one of the map's spawn points, or without any, somewhere on its largest open ground. */
public final class SpawnPoints {
    private final List<Vec3> points;
    private final Function<RandomGenerator, Vec3> anywhere;

    /**
     * Finds the places to appear at.
     *
     * @throws IllegalArgumentException if every tile blocks
     */
    public SpawnPoints(Terrain terrain, List<Vec3> points) {
        this.points = List.copyOf(points);
        OpenGround ground = new OpenGround(terrain);
        this.anywhere = terrain.isLevel() ? LevelGeometry.of(terrain)::randomPoint : ground::randomPoint;
        if (ground.isEmpty()) {
            throw new IllegalArgumentException("every tile blocks, so there is nowhere to stand");
        }
    }

    public List<Vec3> points() {
        return points;
    }

    /** The same place each time for one player. */
    public Vec3 placeFor(long id) {
        SplittableRandom random = new SplittableRandom(id);
        return points.isEmpty() ? anywhere.apply(random) : points.get(random.nextInt(points.size()));
    }
}
