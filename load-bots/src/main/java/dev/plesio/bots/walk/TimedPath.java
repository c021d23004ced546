package dev.plesio.bots.walk;

import dev.plesio.protocol.terrain.Vec3;
import java.util.Arrays;
import java.util.List;

/**
 * A bot's true path: straight legs between timed points. Before the first point and after the last, it stands still.
 * Immutable, so any thread may ask where the bot is.
 */
public final class TimedPath {
    private final long[] timesNs;
    private final Vec3[] points;

    private TimedPath(long[] timesNs, Vec3[] points) {
        this.timesNs = timesNs;
        this.points = points;
    }

    public static TimedPath standing(long timeNs, Vec3 position) {
        return new TimedPath(new long[] {timeNs}, new Vec3[] {position});
    }

    public long endNs() {
        return timesNs[timesNs.length - 1];
    }

    public Vec3 at(long timeNs) {
        int leg = legAt(timeNs);
        if (leg < 0 || leg == points.length - 1) {
            return points[Math.max(0, leg)];
        }
        double fraction = (double) (timeNs - timesNs[leg]) / (timesNs[leg + 1] - timesNs[leg]);
        return points[leg].towards(points[leg + 1], fraction);
    }

    public Vec3 velocityAt(long timeNs) {
        int leg = legAt(timeNs);
        if (leg < 0 || leg == points.length - 1) {
            return Vec3.ZERO;
        }
        return points[leg + 1].minus(points[leg]).times(1e9 / (timesNs[leg + 1] - timesNs[leg]));
    }

    /** Starts a longer path, which drops the legs that ended before {@code keepFromNs}. */
    public Builder extend(long keepFromNs) {
        Builder builder = new Builder();
        for (int i = Math.max(0, legAt(keepFromNs)); i < points.length; i++) {
            builder.add(timesNs[i], points[i]);
        }
        return builder;
    }

    /** Where each leg ends. */
    List<Vec3> goals() {
        return List.of(points).subList(1, points.length);
    }

    /** The last point that is not after a time, or -1. */
    private int legAt(long timeNs) {
        int found = Arrays.binarySearch(timesNs, timeNs);
        return found >= 0 ? found : -found - 2;
    }

    /** Adds legs to the end of a path. */
    public static final class Builder {
        private long[] timesNs = new long[8];
        private Vec3[] points = new Vec3[8];
        private int size;

        private Builder() {}

        public Vec3 end() {
            return points[size - 1];
        }

        public long endNs() {
            return timesNs[size - 1];
        }

        /** Goes straight to a point at a speed over the ground, in metres a second. */
        public Builder walkTo(Vec3 point, double speed) {
            return arriveAt(endNs() + (long) Math.ceil(end().groundDistanceTo(point) / speed * 1e9), point);
        }

        /** Goes straight to a point, to be there at a time. Every leg takes at least a nanosecond. */
        public Builder arriveAt(long timeNs, Vec3 point) {
            add(Math.max(timeNs, endNs() + 1), point);
            return this;
        }

        public Builder standUntil(long timeNs) {
            return arriveAt(timeNs, end());
        }

        public TimedPath build() {
            return new TimedPath(Arrays.copyOf(timesNs, size), Arrays.copyOf(points, size));
        }

        private void add(long timeNs, Vec3 point) {
            if (size == points.length) {
                timesNs = Arrays.copyOf(timesNs, 2 * size);
                points = Arrays.copyOf(points, 2 * size);
            }
            timesNs[size] = timeNs;
            points[size++] = point;
        }
    }
}
