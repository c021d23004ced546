package dev.plesio.protocol.terrain;

/** A position in metres, or its rate of change. {@code x} and {@code y} span the ground; {@code z} is height. */
public record Vec3(double x, double y, double z) {
    public static final Vec3 ZERO = new Vec3(0, 0, 0);

    /** A point on the ground. */
    public static Vec3 of(double x, double y) {
        return new Vec3(x, y, 0);
    }

    public Vec3 plus(Vec3 other) {
        return new Vec3(x + other.x, y + other.y, z + other.z);
    }

    public Vec3 minus(Vec3 other) {
        return new Vec3(x - other.x, y - other.y, z - other.z);
    }

    public Vec3 times(double factor) {
        return new Vec3(x * factor, y * factor, z * factor);
    }

    public Vec3 cross(Vec3 other) {
        return new Vec3(y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x);
    }

    /** The point that lies {@code fraction} of the way from here to {@code other}. */
    public Vec3 towards(Vec3 other, double fraction) {
        return new Vec3(x + (other.x - x) * fraction, y + (other.y - y) * fraction, z + (other.z - z) * fraction);
    }

    public double distanceTo(Vec3 other) {
        double dx = x - other.x;
        double dy = y - other.y;
        double dz = z - other.z;
        return Math.sqrt(dx * dx + dy * dy + dz * dz);
    }

    /** The distance as seen from above. */
    public double groundDistanceTo(Vec3 other) {
        double dx = x - other.x;
        double dy = y - other.y;
        return Math.sqrt(dx * dx + dy * dy);
    }

    /** The length as seen from above. */
    public double groundLength() {
        return Math.sqrt(x * x + y * y);
    }

    public boolean isFinite() {
        return Double.isFinite(x) && Double.isFinite(y) && Double.isFinite(z);
    }
}
