package dev.plesio.server.maps.level;

import dev.plesio.protocol.terrain.Vec3;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Cuts a polygon into triangles by clipping ears. A fan would fill the notch of a concave one, such as a doorway. */
final class Polygons {
    /** The time grows with the cube of this at worst. */
    static final int MAX_CORNERS = 256;

    private Polygons() {}

    /** Gives the indices of three corners for each triangle. A convex polygon becomes a fan round its first corner. */
    static void triangulate(List<Vec3> corners, IntConsumer sink) {
        IntArrayList left = IntArrayList.toList(IntStream.range(0, corners.size()));
        Vec3 normal = Vec3.ZERO;
        for (int i = 2; i < corners.size(); i++) {
            normal = normal.plus(turn(corners.get(0), corners.get(i - 1), corners.get(i)));
        }
        while (left.size() >= 3) {
            int ear = 1;
            while (left.size() > 3 && ear <= left.size() && !isEar(corners, left, ear, normal)) {
                ear++;
            }
            // A polygon that crosses itself may have no ear, and then loses its second corner.
            sink.accept(left.getInt((ear - 1) % left.size()));
            sink.accept(left.getInt(ear % left.size()));
            sink.accept(left.getInt((ear + 1) % left.size()));
            left.removeInt(ear % left.size());
        }
    }

    private static boolean isEar(List<Vec3> corners, IntArrayList left, int at, Vec3 normal) {
        Vec3 a = corners.get(left.getInt((at - 1) % left.size()));
        Vec3 b = corners.get(left.getInt(at % left.size()));
        Vec3 c = corners.get(left.getInt((at + 1) % left.size()));
        return isLeft(a, b, c, normal)
                && left.intStream()
                        .mapToObj(corners::get)
                        .filter(point -> !point.equals(a) && !point.equals(b) && !point.equals(c))
                        .noneMatch(point -> isLeft(a, b, point, normal)
                                && isLeft(b, c, point, normal)
                                && isLeft(c, a, point, normal));
    }

    private static boolean isLeft(Vec3 from, Vec3 to, Vec3 point, Vec3 normal) {
        Vec3 turn = turn(from, to, point);
        return turn.x() * normal.x() + turn.y() * normal.y() + turn.z() * normal.z() >= 0;
    }

    private static Vec3 turn(Vec3 from, Vec3 to, Vec3 point) {
        return to.minus(from).cross(point.minus(from));
    }
}
