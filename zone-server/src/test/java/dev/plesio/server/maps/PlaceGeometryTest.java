package dev.plesio.server.maps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plesio.game.Place;
import dev.plesio.protocol.terrain.Vec3;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlaceGeometryTest {
    private final SplittableRandom random = new SplittableRandom(1);

    @Test
    void polygonsAgreeWithJava2d() {
        for (int i = 0; i < 5_000; i++) {
            List<Vec3> corners =
                    Stream.generate(this::point).limit(random.nextInt(3, 8)).toList();
            Place place = Place.polygon("", "", corners, Map.of());
            Path2D path = new Path2D.Double(Path2D.WIND_EVEN_ODD);
            Vec3 from = point();
            Vec3 to = point();
            boolean meetsEdge = false;
            Vec3 last = corners.get(corners.size() - 1);
            path.moveTo(last.x(), last.y());
            for (Vec3 corner : corners) {
                path.lineTo(corner.x(), corner.y());
                meetsEdge |= line(from, to).intersectsLine(line(last, corner));
                last = corner;
            }

            assertThat(place.contains(from)).isEqualTo(path.contains(from.x(), from.y()));
            assertThat(place.isCrossedBy(from, to)).isEqualTo(meetsEdge || path.contains(from.x(), from.y()));
        }
    }

    @Test
    void boxesAgreeWithJava2d() {
        for (int i = 0; i < 5_000; i++) {
            Vec3 low = point();
            Vec3 size = Vec3.of(random.nextDouble(10), random.nextDouble(10));
            Vec3 from = point();
            Vec3 to = point();

            assertThat(Place.around(low.plus(size.times(0.5)), size.x(), size.y())
                            .isCrossedBy(from, to))
                    .isEqualTo(line(from, to).intersects(low.x(), low.y(), size.x(), size.y()));
        }
    }

    @Test
    void edgeBelongsToThePlace() {
        Place wedge = Place.polygon("", "", List.of(Vec3.of(0, 0), Vec3.of(4, 0), Vec3.of(0, 4)), Map.of());

        assertThat(List.of(Vec3.of(2, 2), Vec3.of(4, 0), Vec3.of(0, 1))).allMatch(wedge::contains);
        assertThat(List.of(Vec3.of(2.01, 2), Vec3.of(5, 0), Vec3.of(Double.NaN, 1)))
                .noneMatch(wedge::contains);
        assertThat(Place.around(Vec3.of(1, 1), 2, 2).contains(Vec3.of(2, 0))).isTrue();
    }

    @Test
    void polygonNeedsCorners() {
        assertThatThrownBy(() -> Place.polygon("pond", "", List.of(), Map.of())).hasMessageContaining("pond");
    }

    private Vec3 point() {
        return Vec3.of(random.nextDouble(-10, 10), random.nextDouble(-10, 10));
    }

    private static Line2D line(Vec3 from, Vec3 to) {
        return new Line2D.Double(from.x(), from.y(), to.x(), to.y());
    }
}
