package dev.plesio.protocol.level;

import dev.plesio.protocol.terrain.Geometry;
import dev.plesio.protocol.terrain.Vec3;
import java.util.function.BiPredicate;
import java.util.random.RandomGenerator;

/** A level's navigation mesh: where a body can walk. Its heights are approximate. Thread-safe. */
public interface Navigation {
    /**
     * Finds the corners of a path. Its ends are the mesh's nearest points to those that were asked for.
     *
     * @param isClear whether the doors and solid entities let a body go straight from one point to another
     */
    Geometry.Path findPath(Vec3 from, Vec3 to, BiPredicate<Vec3, Vec3> isClear, int maxVisited);

    /** A random point of the largest connected part, within which any point can be reached from any other. */
    Vec3 randomPoint(RandomGenerator random);
}
