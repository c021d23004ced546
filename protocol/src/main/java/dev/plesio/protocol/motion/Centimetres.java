package dev.plesio.protocol.motion;

import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;

/** Converts lengths to and from the wire's fixed point: 32-bit centimetres. Values beyond its range saturate. */
public final class Centimetres {
    private Centimetres() {}

    /** Rounds down, so that a position stays in its tile. */
    public static int ofPosition(double metres) {
        return (int) Math.max(Integer.MIN_VALUE, Math.min(Integer.MAX_VALUE, Terrain.toCm(metres)));
    }

    /** Rounds to the nearest, for a velocity, an acceleration or a length. */
    public static int of(double metres) {
        return (int) Math.rint(metres * 100);
    }

    public static double toMetres(int centimetres) {
        return centimetres / 100.0;
    }

    public static Vec3 toMetres(int x, int y, int z) {
        return (x | y | z) == 0 ? Vec3.ZERO : new Vec3(toMetres(x), toMetres(y), toMetres(z));
    }

    public static Vec3 roundPosition(Vec3 position) {
        return toMetres(ofPosition(position.x()), ofPosition(position.y()), ofPosition(position.z()));
    }

    static Vec3 roundRate(Vec3 rate) {
        return toMetres(of(rate.x()), of(rate.y()), of(rate.z()));
    }
}
