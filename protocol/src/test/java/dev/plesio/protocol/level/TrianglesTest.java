package dev.plesio.protocol.level;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.plesio.protocol.terrain.Vec3;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class TrianglesTest {
    private final SplittableRandom random = new SplittableRandom(1);

    @Test
    void aRayMeetsWhatBruteForceFinds() {
        float[] corners = new float[TriangleMesh.FLOATS * 2_000];
        for (int at = 0; at < corners.length; at += TriangleMesh.FLOATS) {
            Vec3 centre = randomPoint(50);
            for (int i = 0; i < 9; i += 3) {
                Vec3 corner = centre.plus(randomPoint(at % 100 == 0 ? 30 : 2));
                corners[at + i] = (float) corner.x();
                corners[at + i + 1] = (float) corner.y();
                corners[at + i + 2] = (float) corner.z();
            }
        }
        TriangleMesh mesh = new TriangleMesh(corners);
        int hits = 0;
        for (int ray = 0; ray < 500; ray++) {
            Vec3 from = randomPoint(70);
            Vec3 to = from.plus(randomPoint(ray % 2 == 0 ? 100 : 3));
            double expected = Double.POSITIVE_INFINITY;
            for (int at = 0; at < corners.length; at += TriangleMesh.FLOATS) {
                expected = Math.min(
                        expected,
                        byVolumes(from, to, corner(corners, at), corner(corners, at + 3), corner(corners, at + 6)));
            }
            hits += expected <= 1 ? 1 : 0;
            assertThat(Math.min(2, firstHit(mesh, from, to))).isCloseTo(Math.min(2, expected), within(1e-9));
        }
        assertThat(hits).isBetween(25, 475);
    }

    @Test
    void manyTrianglesInOnePlaceAreAllVisited() {
        float[] corners = new float[TriangleMesh.FLOATS * 50_000];
        int[] visited = {0};

        new TriangleMesh(corners).visit(Bounds3.around(Vec3.ZERO, Vec3.ZERO, 1), (all, at) -> visited[0]++);

        assertThat(visited[0]).isEqualTo(50_000);
    }

    @Test
    void noRaySlipsThroughTheEdgesAndCornersOfAHeightMap() {
        char[] samples = new char[9 * 9];
        for (int i = 0; i < samples.length; i++) {
            samples[i] = (char) random.nextInt(65_536);
        }
        HeightMap ground = new HeightMap(samples, 9, 0.7, 10);
        for (int x = 0; x <= 16; x++) {
            for (int y = 0; y <= 16; y++) {
                double z =
                        20 - 40 * firstHit(ground, new Vec3(x * 0.35, y * 0.35, 20), new Vec3(x * 0.35, y * 0.35, -20));
                double between = (samples[y / 2 * 9 + x / 2] + samples[(y + 1) / 2 * 9 + (x + 1) / 2]) / 2.0;
                assertThat(z).isCloseTo(between * 10 / 65_535, within(1e-4));
            }
        }
    }

    private static double firstHit(Triangles triangles, Vec3 from, Vec3 to) {
        Bounds3 bounds = triangles.bounds();
        return RayCast.firstHit(triangles, Bounds3.around(bounds.low(), bounds.high(), 1), from, to);
    }

    /** Another method than the product's: by the signs of five tetrahedra. */
    private static double byVolumes(Vec3 from, Vec3 to, Vec3 a, Vec3 b, Vec3 c) {
        double before = volume(from, a, b, c);
        double after = volume(to, a, b, c);
        boolean side = volume(from, to, a, b) > 0;
        boolean meets =
                before * after < 0 && side == (volume(from, to, b, c) > 0) && side == (volume(from, to, c, a) > 0);
        return meets ? before / (before - after) : Double.POSITIVE_INFINITY;
    }

    private static double volume(Vec3 apex, Vec3 a, Vec3 b, Vec3 c) {
        Vec3 normal = a.minus(apex).cross(b.minus(apex));
        Vec3 edge = c.minus(apex);
        return normal.x() * edge.x() + normal.y() * edge.y() + normal.z() * edge.z();
    }

    private static Vec3 corner(float[] corners, int at) {
        return new Vec3(corners[at], corners[at + 1], corners[at + 2]);
    }

    private Vec3 randomPoint(double reach) {
        return new Vec3(
                random.nextDouble(-reach, reach), random.nextDouble(-reach, reach), random.nextDouble(-reach, reach));
    }
}
