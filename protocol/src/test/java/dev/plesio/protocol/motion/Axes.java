package dev.plesio.protocol.motion;

import dev.plesio.protocol.terrain.Vec3;

/** A body's three axes as the world sees them: rotation by the textbook's matrix, with no quaternion in it. */
record Axes(Vec3 x, Vec3 y, Vec3 z) {
    static Axes of(Orientation angles) {
        Vec3 ahead = Vec3.of(Math.cos(angles.yaw()), Math.sin(angles.yaw()));
        Vec3 side = Vec3.of(-Math.sin(angles.yaw()), Math.cos(angles.yaw()));
        Vec3 up = new Vec3(0, 0, 1);
        Vec3 roof = mix(up, ahead, angles.pitch());
        return new Axes(
                mix(ahead, up, -angles.pitch()), mix(side, roof, angles.roll()), mix(roof, side, -angles.roll()));
    }

    Vec3 toWorld(Vec3 inBody) {
        return x.times(inBody.x()).plus(y.times(inBody.y())).plus(z.times(inBody.z()));
    }

    /** One step of Euler's method, at the rate at which {@code slope} would turn. */
    Axes advanced(Axes slope, Vec3 angularVelocity, double seconds) {
        Vec3 turn = angularVelocity.times(seconds);
        return new Axes(
                x.plus(slope.toWorld(new Vec3(0, turn.z(), -turn.y()))),
                y.plus(slope.toWorld(new Vec3(-turn.z(), 0, turn.x()))),
                z.plus(slope.toWorld(new Vec3(turn.y(), -turn.x(), 0))));
    }

    double distanceTo(Axes other) {
        return Math.max(x.distanceTo(other.x), Math.max(y.distanceTo(other.y), z.distanceTo(other.z)));
    }

    private static Vec3 mix(Vec3 from, Vec3 towards, double angle) {
        return from.times(Math.cos(angle)).plus(towards.times(Math.sin(angle)));
    }
}
