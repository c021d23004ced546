package dev.plesio.server.maps.level;

import dev.plesio.protocol.level.Bounds3;
import dev.plesio.protocol.terrain.Vec3;

/** An affine transform: where it takes the three axes, and the origin. */
record Transform(Vec3 x, Vec3 y, Vec3 z, Vec3 origin) {
    /** From a file's axes, with Y up, to the world's. */
    static final Transform TO_WORLD = new Transform(new Vec3(1, 0, 0), new Vec3(0, 0, 1), new Vec3(0, 1, 0), Vec3.ZERO);

    /** From a 4 x 4 matrix, column by column. */
    static Transform of(double[] m) {
        return new Transform(
                new Vec3(m[0], m[1], m[2]),
                new Vec3(m[4], m[5], m[6]),
                new Vec3(m[8], m[9], m[10]),
                new Vec3(m[12], m[13], m[14]));
    }

    /** Scales, then rotates by a quaternion (x, y, z, w), then translates. */
    static Transform of(double[] translation, double[] rotation, double[] scale) {
        return new Transform(
                rotated(new Vec3(scale[0], 0, 0), rotation),
                rotated(new Vec3(0, scale[1], 0), rotation),
                rotated(new Vec3(0, 0, scale[2]), rotation),
                new Vec3(translation[0], translation[1], translation[2]));
    }

    /** The transform of a child that has this one as its parent. */
    Transform times(Transform child) {
        return new Transform(along(child.x), along(child.y), along(child.z), apply(child.origin));
    }

    Vec3 apply(Vec3 point) {
        return along(point).plus(origin);
    }

    /** The box round a transformed box. */
    Bounds3 apply(Bounds3 box) {
        Bounds3 around = Bounds3.EMPTY;
        for (int corner = 0; corner < 8; corner++) {
            around = around.including(apply(new Vec3(
                    (corner & 1) == 0 ? box.minX() : box.maxX(),
                    (corner & 2) == 0 ? box.minY() : box.maxY(),
                    (corner & 4) == 0 ? box.minZ() : box.maxZ())));
        }
        return around;
    }

    boolean isScaled() {
        return isScaled(x) || isScaled(y) || isScaled(z);
    }

    private static boolean isScaled(Vec3 axis) {
        return Math.abs(axis.distanceTo(Vec3.ZERO) - 1) > 1e-3;
    }

    private Vec3 along(Vec3 vector) {
        return x.times(vector.x()).plus(y.times(vector.y())).plus(z.times(vector.z()));
    }

    private static Vec3 rotated(Vec3 vector, double[] quaternion) {
        Vec3 axis = new Vec3(quaternion[0], quaternion[1], quaternion[2]);
        Vec3 twice = axis.cross(vector).times(2);
        return vector.plus(twice.times(quaternion[3])).plus(axis.cross(twice));
    }
}
