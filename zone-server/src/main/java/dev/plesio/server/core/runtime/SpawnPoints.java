package dev.plesio.server.core.runtime;

import dev.plesio.protocol.terrain.OpenGround;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;
import java.util.SplittableRandom;

/** Where new players appear: at one of the map's spawn points, or without any, somewhere on its largest open ground. */
public final class SpawnPoints {
    private final List<Vec3> points;
    private final OpenGround ground;

    /**
     * Finds the places to appear at.
     *
     * @throws IllegalArgumentException if every tile blocks
     */
    public SpawnPoints(Terrain terrain, List<Vec3> points) {
        this.points = List.copyOf(points);
        this.ground = new OpenGround(terrain);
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
        return points.isEmpty() ? ground.randomPoint(random) : points.get(random.nextInt(points.size()));
    }
}
