package dev.plesio.examples.arena;

import dev.plesio.examples.arena.v1.Point;
import dev.plesio.protocol.terrain.Vec3;

/** A little geometry. State and messages hold a position as a {@link Point}. */
final class Points {
    private Points() {}

    static Point of(Vec3 position) {
        return Point.newBuilder().setX(position.x()).setY(position.y()).build();
    }

    static Vec3 at(Point point) {
        return Vec3.of(point.getX(), point.getY());
    }

    static double heading(Vec3 from, Vec3 to) {
        return Math.atan2(to.y() - from.y(), to.x() - from.x());
    }

    static Vec3 step(double heading, double lengthM) {
        return Vec3.of(Math.cos(heading), Math.sin(heading)).times(lengthM);
    }
}
