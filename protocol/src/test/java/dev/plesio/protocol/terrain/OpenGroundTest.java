package dev.plesio.protocol.terrain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.within;

import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class OpenGroundTest {
    @Property(tries = 500)
    void regionIsTheLargestThatRoutesConnect(@ForAll long seed) {
        Terrain terrain = Terrains.terrain(new Random(seed));
        Set<Tile> region = largestRegion(terrain);

        OpenGround ground = new OpenGround(terrain);

        assertThat(ground.tiles()).isEqualTo(region.size());
        assertThat(Terrains.tiles(terrain, true)).noneMatch(tile -> ground.contains(terrain.centreOf(tile)));
        assertThat(Terrains.tiles(terrain, false))
                .allMatch(tile -> ground.contains(terrain.centreOf(tile)) == region.contains(tile));
    }

    @Property(tries = 500)
    void nearestIsThePointItselfOrTheClosestCentre(@ForAll long seed) {
        Random random = new Random(seed);
        Terrain terrain = Terrains.terrain(random);
        Set<Tile> region = largestRegion(terrain);
        Assume.that(!region.isEmpty());
        OpenGround ground = new OpenGround(terrain);
        for (int i = 0; i < 20; i++) {
            Vec3 stray = Vec3.of(random.nextGaussian(), random.nextGaussian()).times(i * terrain.tileSizeM());
            Vec3 point = Terrains.point(terrain, random).plus(stray);
            double closestM = region.stream()
                    .mapToDouble(tile -> point.distanceTo(terrain.centreOf(tile)))
                    .min()
                    .orElseThrow();

            Vec3 nearest = ground.nearest(point);

            assertThat(region.contains(terrain.tileOf(nearest))).isTrue();
            assertThat(point.distanceTo(nearest))
                    .isCloseTo(region.contains(terrain.tileOf(point)) ? 0 : closestM, within(1e-7));
        }
    }

    @Property(tries = 300)
    void randomPointsAreInTheRegionAndAwayFromWalls(@ForAll long seed) {
        Random random = new Random(seed);
        Terrain terrain = Terrains.terrain(random);
        OpenGround ground = new OpenGround(terrain);
        Assume.that(!ground.isEmpty());
        List<Tile> walls = Terrains.tiles(terrain, true);
        for (int i = 0; i < 20; i++) {
            Vec3 point = ground.randomPoint(random);

            assertThat(ground.contains(point)).isTrue();
            assertThat(walls).allMatch(wall -> Terrains.tilesBetween(terrain, point, wall) > 0.3 - 1e-9);
        }
    }

    @Test
    void randomPointsFallOnEachTileByItsFreeArea() {
        OpenGround ground = new OpenGround(Terrain.drawn(".#..."));
        Random random = new Random(1);
        int[] counts = new int[5];

        for (int i = 0; i < 24_000; i++) {
            counts[(int) ground.randomPoint(random).x()]++;
        }

        assertThat(counts[2]).isCloseTo(7_000, within(300));
        assertThat(counts[3]).isCloseTo(10_000, within(300));
        assertThat(counts[4]).isCloseTo(7_000, within(300));
    }

    @Test
    void hugeFlatTerrainIsOneRegion() {
        OpenGround ground = new OpenGround(Terrain.flat(100_000, 100));

        assertThat(ground.tiles()).isEqualTo(10_000_000_000L);
        assertThat(ground.contains(ground.randomPoint(new Random(1)))).isTrue();
        assertThat(ground.nearest(Vec3.of(-5, 1e300))).isEqualTo(Vec3.of(0.5, 99_999.5));
        assertThatIllegalArgumentException().isThrownBy(() -> ground.nearest(Vec3.of(Double.NaN, 0)));
    }

    @Test
    void solidTerrainHasNoPointToOffer() {
        OpenGround ground = new OpenGround(Terrain.drawn("##", "##"));

        assertThat(ground.isEmpty()).isTrue();
        assertThatIllegalStateException().isThrownBy(() -> ground.randomPoint(new Random(1)));
        assertThatIllegalStateException().isThrownBy(() -> ground.nearest(Vec3.ZERO));
    }

    private static Set<Tile> largestRegion(Terrain terrain) {
        Set<Tile> largest = Set.of();
        Set<Tile> seen = new HashSet<>();
        for (Tile tile : Terrains.tiles(terrain, false)) {
            if (!seen.contains(tile)) {
                Set<Tile> region = Terrains.distancesFrom(terrain, tile).keySet();
                seen.addAll(region);
                largest = region.size() > largest.size() ? region : largest;
            }
        }
        return largest;
    }
}
