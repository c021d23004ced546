package dev.plesio.protocol.terrain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.plesio.protocol.motion.Model;
import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.MotionRules;
import dev.plesio.protocol.motion.Track;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SolidsTest {
    private static final MotionRules RULES = new MotionRules(Model.FVW, 6, 6, 100, 0.3, 5_000, 50, 200, 300, 4_000);
    private static final Terrain FIELD = Terrain.flat(64, 100);

    private final Random random = new Random(1);

    @Test
    void indexAgreesWithBruteForceWhileSolidsComeAndGo() {
        List<Solid> all = new ArrayList<>();
        Solids index = Solids.NONE;
        for (int id = 0; id < 2_000; id++) {
            if (id % 3 == 2) {
                index = index.minus(all.remove(random.nextInt(all.size())));
            } else {
                all.add(wall(id, point(-150, 150), 1 + random.nextInt(600), 1 + random.nextInt(600)));
                index = index.plus(all.get(all.size() - 1));
            }
            Vec3 from = point(-200, 200);
            Vec3 to = from.plus(point(-40, 40));
            Box area = Box.around(from, to, 0);
            double hit = index.firstHit(from, to);

            assertThat(index.in(area))
                    .containsExactlyInAnyOrderElementsOf(all.stream()
                            .filter(each -> each.box().overlaps(area))
                            .toList());
            assertThat(hit <= 1).isEqualTo(crossesAny(all, from, to));
            if (hit > 0 && hit <= 1) {
                assertThat(crossesAny(all, from, from.towards(to, hit - 1e-6))).isFalse();
                assertThat(crossesAny(all, from, from.towards(to, hit + 1e-6))).isTrue();
            }
        }
        assertThat(index.size()).isEqualTo(all.size());
    }

    @Test
    void changeLeavesTheOldIndexAsItWas() {
        Solid first = wall(1, Vec3.of(5, 5), 100, 100);
        Solids one = Solids.NONE.plus(first);
        Solids other = one.plus(wall(2, Vec3.of(6, 5), 100, 100)).minus(first);

        assertThat(FIELD.with(one).isOpen(Vec3.of(5, 5))).isFalse();
        assertThat(FIELD.with(one).isOpen(Vec3.of(6, 5))).isTrue();
        assertThat(FIELD.with(other).isOpen(Vec3.of(5, 5))).isTrue();
    }

    @Test
    void openAndNewerSolidsKeepTheirSpotsButDoNotBlock() {
        Box box = Box.standingAt(Vec3.of(5, 5), 100, 100, 100);
        Solids late = Solids.NONE.plus(new Solid(1, box, false, 1_000));

        assertThat(late.asOf(999).block(box)).isFalse();
        assertThat(late.asOf(1_000).block(box)).isTrue();
        assertThat(Solids.NONE.plus(new Solid(1, box, true, 0)).block(box)).isFalse();
        assertThat(Solids.NONE.plus(new Solid(1, box, true, 0)).in(box)).hasSize(1);
    }

    @Test
    void nothingSlipsBetweenBoxesThatTouchDiagonally() {
        Terrain terrain = FIELD.with(
                Solids.NONE.plus(wall(1, Vec3.of(4.5, 5.5), 100, 100)).plus(wall(2, Vec3.of(5.5, 4.5), 100, 100)));

        assertThat(terrain.isClear(Vec3.of(4, 4), Vec3.of(6, 6))).isFalse();
        assertThat(terrain.isClear(Vec3.of(6, 6), Vec3.of(4, 4))).isFalse();
    }

    @Test
    void moverLeavesTheBoxThatAppearedOnItButNotThroughTheNext() {
        Terrain terrain =
                FIELD.with(Solids.NONE.plus(wall(1, Vec3.of(5, 5), 100, 100)).plus(wall(2, Vec3.of(6, 5), 100, 100)));
        Vec3 inside = Vec3.of(5, 5);

        assertThat(terrain.from(inside).isClear(inside, Vec3.of(3, 5))).isTrue();
        assertThat(terrain.from(inside).firstWall(inside, Vec3.of(7, 5))).isCloseTo(0.25, within(1e-6));
    }

    @Test
    void stoppedMotionNeverEntersABoxEvenForThoseWhoKnowNone() {
        Solids solids = Solids.NONE;
        for (int id = 0; id < 300; id++) {
            solids = solids.plus(wall(id, point(0, 64), 1 + random.nextInt(200), 1 + random.nextInt(200)));
        }
        Terrain terrain = FIELD.with(solids);
        int stopped = 0;
        for (int i = 0; i < 100; i++) {
            Motion free = new Motion(0, point(5, 59), point(-6, 6), i % 2 == 0 ? Vec3.ZERO : point(-8, 8)).rounded();
            Motion motion = new Track(free, RULES, terrain).stoppedBySolids().motion();
            Track observed = new Track(motion, RULES, FIELD);
            Terrain around = terrain.from(free.position());
            for (int ms = 0; ms < RULES.horizonMs(); ms++) {
                assertThat(around.isClear(observed.positionAt(ms), observed.positionAt(ms + 1)))
                        .isTrue();
            }
            if (motion.stopMs() > 0) {
                Vec3 end = observed.positionAt(RULES.horizonMs());
                assertThat(solids.block(Box.around(end, end, 0.04))).isTrue();
                stopped++;
            }
        }
        assertThat(stopped).isGreaterThan(50);
    }

    @Test
    void pathLeadsRoundAThinWallFromRightBesideIt() {
        Terrain terrain = FIELD.with(Solids.NONE.plus(wall(1, Vec3.of(10.5, 20), 20, 1_000)));

        List<Vec3> path = new Pathfinder(terrain).waypoints(Vec3.of(10.2, 20), Vec3.of(10.8, 20), 10_000);

        assertThat(path).hasSizeGreaterThan(2);
        for (int i = 1; i < path.size(); i++) {
            assertThat(terrain.isClear(path.get(i - 1), path.get(i))).isTrue();
        }
    }

    private Vec3 point(double low, double high) {
        return Vec3.of(random.nextDouble(low, high), random.nextDouble(low, high));
    }

    private static Solid wall(long id, Vec3 at, int widthCm, int depthCm) {
        return new Solid(id, Box.standingAt(at, widthCm, depthCm, 200), false, 0);
    }

    private static boolean crossesAny(List<Solid> solids, Vec3 from, Vec3 to) {
        return solids.stream()
                .map(Solid::box)
                .anyMatch(box -> new Rectangle2D.Double(
                                box.minX(), box.minY(), box.maxX() - box.minX(), box.maxY() - box.minY())
                        .intersectsLine(from.x() * 100, from.y() * 100, to.x() * 100, to.y() * 100));
    }
}
