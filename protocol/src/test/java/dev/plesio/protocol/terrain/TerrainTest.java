package dev.plesio.protocol.terrain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import java.util.BitSet;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class TerrainTest {
    /** Far less than any gap between the test points, and more than the terrain's own rounding. */
    private static final double EPSILON_TILES = 1e-5;

    @Property(tries = 3000)
    void firstWallAgreesWithClippingAgainstEveryWall(@ForAll long seed) {
        Random random = new Random(seed);
        Terrain terrain = Terrains.terrain(random);
        Vec3 from = Terrains.point(terrain, random);
        Vec3 to = from.towards(Terrains.point(terrain, random), 1 + random.nextInt(2));

        double wall = terrain.firstWall(from, to);

        assertThat(wall)
                .isBetween(firstEntry(terrain, from, to, EPSILON_TILES), firstEntry(terrain, from, to, -EPSILON_TILES));
        assertThat(terrain.isClear(from, to)).isEqualTo(wall > 1);
    }

    @Property(tries = 3000)
    void everyPointOfAClearLineIsOpen(@ForAll long seed) {
        Random random = new Random(seed);
        Terrain terrain = Terrains.terrain(random);
        Vec3 from = Terrains.point(terrain, random);
        Vec3 to = Terrains.point(terrain, random);

        if (terrain.isClear(from, to)) {
            assertThat(IntStream.rangeClosed(0, 240)).allMatch(i -> terrain.isOpen(from.towards(to, i / 240.0)));
        }
    }

    @Property(tries = 3000)
    void lineThroughACornerNeverSqueezesBetweenWalls(@ForAll long seed) {
        Random random = new Random(seed);
        int sizeCm = 2 * random.nextInt(1, 150);
        int minX = random.nextInt(-1000, 1000);
        int minY = random.nextInt(-1000, 1000);
        BitSet walls = BitSet.valueOf(new long[] {random.nextInt(16)});
        Terrain terrain = new Terrain(minX, minY, 2, 2, sizeCm, walls);
        int start = random.nextInt(4);
        int dxCm = random.nextInt(1, sizeCm) * (start % 2 == 0 ? 1 : -1);
        int dyCm = random.nextInt(1, sizeCm) * (start < 2 ? 1 : -1);
        Vec3 from = Vec3.of(((minX + 1) * sizeCm - dxCm) / 100.0, ((minY + 1) * sizeCm - dyCm) / 100.0);
        Vec3 to = Vec3.of(((minX + 1) * sizeCm + dxCm) / 100.0, ((minY + 1) * sizeCm + dyCm) / 100.0);

        boolean sideOpen = !walls.get(start ^ 1) || !walls.get(start ^ 2);
        boolean cornerOpen = !walls.get(3);

        if (terrain.isClear(from, to)) {
            assertThat(!walls.get(start) && !walls.get(3 - start) && sideOpen && cornerOpen)
                    .isTrue();
        } else {
            assertThat(walls.isEmpty()).isFalse();
        }
    }

    @Property
    void edgeBelongsToTheTileAboveIt(
            @ForAll @IntRange(min = -20_000, max = 20_000) int tile, @ForAll @IntRange(min = 1, max = 500) int sizeCm) {
        Terrain terrain = new Terrain(tile, tile, 1, 1, sizeCm, new BitSet());
        long edgeCm = (long) tile * sizeCm;

        assertThat(terrain.tileOf(Vec3.of(edgeCm / 100.0, (edgeCm - 1) / 100.0)))
                .isEqualTo(new Tile(tile, tile - 1));
        assertThat(terrain.contains(terrain.low())).isTrue();
        assertThat(terrain.contains(terrain.high())).isFalse();
    }

    @Property
    void wholeCentimetresSurviveBeingMetres(@ForAll @IntRange(min = -1_000_000_000, max = 1_000_000_000) int cm) {
        assertThat(Terrain.toCm(cm / 100.0)).isEqualTo(cm);
    }

    @Test
    void lineAlongAWallsUpperEdgeIsClearButNotAlongItsLower() {
        Terrain terrain = Terrain.drawn("...", ".#.", "...");

        assertThat(terrain.isClear(Vec3.of(0, 2), Vec3.of(2.5, 2))).isTrue();
        assertThat(terrain.firstWall(Vec3.of(0, 1), Vec3.of(2.5, 1))).isCloseTo(0.4, within(1e-6));
    }

    @Test
    void lineToANonFinitePointStopsAtOnce() {
        Terrain terrain = Terrain.drawn("..#");

        assertThat(terrain.firstWall(Vec3.of(0.5, 0.5), Vec3.of(Double.NaN, 0))).isZero();
        assertThat(terrain.firstWall(Vec3.of(0.5, 0.5), Vec3.of(1e308, -1e308))).isCloseTo(0, within(1e-9));
    }

    @Test
    void impossibleShapesAreRefused() {
        BitSet fifthTile = BitSet.valueOf(new long[] {16});

        assertThatIllegalArgumentException().isThrownBy(() -> Terrain.flat(0, 100));
        assertThatIllegalArgumentException().isThrownBy(() -> Terrain.flat(10_000_001, 100));
        assertThatIllegalArgumentException().isThrownBy(() -> new Terrain(0, 0, 2, 2, 100, fifthTile));
        assertThatIllegalArgumentException().isThrownBy(() -> new Terrain(0, 0, 5000, 5000, 100, fifthTile));
    }

    /** Where a line first meets a wall grown by {@code growTiles}. Grown and shrunk walls bracket the true answer. */
    private static double firstEntry(Terrain terrain, Vec3 from, Vec3 to, double growTiles) {
        double halfM = (0.5 + growTiles) * terrain.tileSizeM();
        Vec3 span = to.minus(from);
        double first = Double.POSITIVE_INFINITY;
        for (Tile wall : Terrains.tiles(terrain, true)) {
            Vec3 apart = terrain.centreOf(wall).minus(from);
            double[] xs = {(apart.x() - halfM) / span.x(), (apart.x() + halfM) / span.x()};
            double[] ys = {(apart.y() - halfM) / span.y(), (apart.y() + halfM) / span.y()};
            double enter = Math.max(0, Math.max(Math.min(xs[0], xs[1]), Math.min(ys[0], ys[1])));
            double leave = Math.min(1, Math.min(Math.max(xs[0], xs[1]), Math.max(ys[0], ys[1])));
            if (enter <= leave) {
                first = Math.min(first, enter);
            }
        }
        return first;
    }
}
