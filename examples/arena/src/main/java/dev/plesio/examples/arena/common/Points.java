package dev.plesio.examples.arena.common;

import dev.plesio.examples.arena.v1.Point;
import dev.plesio.protocol.terrain.Vec3;

/** 2D geometry helpers, and conversion to and from {@link Point}, the protobuf form of a position. */
public final class Points {
    private Points() {}

    public static Point of(Vec3 position) {
        return Point.newBuilder().setX(position.x()).setY(position.y()).build();
    }

    public static Vec3 at(Point point) {
        return Vec3.of(point.getX(), point.getY());
    }

    public static double heading(Vec3 from, Vec3 to) {
        return Math.atan2(to.y() - from.y(), to.x() - from.x());
    }

    public static Vec3 step(double heading, double lengthM) {
        return Vec3.of(Math.cos(heading), Math.sin(heading)).times(lengthM);
    }
}
