package dev.plesio.server.maps.navigation;

import dev.plesio.protocol.terrain.Vec3;

/** Converts between the world's axes, with z up, and Recast's, with Y up. */
final class Axes {
    private Axes() {}

    static float[] toRecast(Vec3 point) {
        return new float[] {(float) point.x(), (float) point.z(), (float) point.y()};
    }

    static Vec3 toWorld(float[] points, int at) {
        return new Vec3(points[at], points[at + 2], points[at + 1]);
    }
}
