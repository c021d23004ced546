package dev.plesio.server.maps.level;

import dev.plesio.protocol.level.Bounds3;
import dev.plesio.protocol.terrain.Vec3;
import java.util.function.Consumer;

/** A node's triangles, in the world's axes. They are decoded only if they turn out to collide. */
interface Shape {
    Bounds3 bounds();

    /** Gives three corners for each triangle. */
    void corners(Consumer<Vec3> sink);
}
