package dev.plesio.protocol.terrain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PathfinderTest {
    private static final int UNLIMITED = Integer.MAX_VALUE;

    @Property(tries = 500)
    void reusedPathfinderAgreesWithDijkstra(@ForAll long seed) {
        Random random = new Random(seed);
        Terrain terrain = Terrains.terrain(random);
        Pathfinder pathfinder = new Pathfinder(terrain);
        Tile from = Terrains.tile(terrain, random);
        Map<Tile, Double> distances = Terrains.distancesFrom(terrain, from);
        for (int search = 0; search < 20; search++) {
            Tile to = Terrains.tile(terrain, random);
            Optional<Route> route = pathfinder.route(from, to);

            assertThat(route.isPresent()).isEqualTo(distances.containsKey(to));
            if (route.isPresent()) {
                List<Tile> tiles = route.get().tiles();
                assertThat(route.get().length()).isCloseTo(distances.get(to), within(1e-9));
                assertThat(tiles).startsWith(from).endsWith(to);
                for (int i = 1; i < tiles.size(); i++) {
                    assertThat(Terrains.isStep(terrain, tiles.get(i - 1), tiles.get(i)))
                            .isTrue();
                }
            }
        }
    }

    @Property(tries = 2000)
    void waypointsJoinTheEndsByClearSegmentsAwayFromWalls(@ForAll long seed) {
        Random random = new Random(seed);
        Terrain terrain = Terrains.terrain(random);
        Vec3 from = Terrains.point(terrain, random);
        Vec3 to = Terrains.point(terrain, random);
        Double routeTiles =
                Terrains.distancesFrom(terrain, terrain.tileOf(from)).get(terrain.tileOf(to));

        List<Vec3> path = new Pathfinder(terrain).waypoints(from, to, UNLIMITED);

        if (routeTiles == null) {
            assertThat(path).isEmpty();
            return;
        }
        assertThat(path).startsWith(from).endsWith(to);
        double lengthM = 0;
        for (int i = 1; i < path.size(); i++) {
            assertThat(terrain.isClear(path.get(i - 1), path.get(i))).isTrue();
            assertKeepsAwayFromWalls(terrain, path.get(i - 1), path.get(i), List.of(from, to));
            lengthM += path.get(i - 1).distanceTo(path.get(i));
        }
        assertThat(lengthM / terrain.tileSizeM()).isLessThan(routeTiles + 1.42);
    }

    private static void assertKeepsAwayFromWalls(Terrain terrain, Vec3 start, Vec3 end, List<Vec3> pathEnds) {
        if (terrain.isFlat()) {
            assertThat(List.of(start, end)).isEqualTo(pathEnds);
            return;
        }
        for (Tile wall : Terrains.tiles(terrain, true)) {
            double wanted = 0.3;
            for (Vec3 pathEnd : pathEnds) {
                wanted = Math.min(wanted, Terrains.tilesBetween(terrain, pathEnd, wall));
            }
            double nearest = Double.POSITIVE_INFINITY;
            for (int i = 0; i <= 100; i++) {
                nearest = Math.min(nearest, Terrains.tilesBetween(terrain, start.towards(end, i / 100.0), wall));
            }
            assertThat(nearest).isGreaterThan(wanted - 1e-6);
        }
    }

    @Test
    void pathRoundABendTurnsOnce() {
        Terrain terrain = Terrain.drawn("......", "#####.", "#####.", "#####.");

        assertThat(new Pathfinder(terrain).waypoints(Vec3.of(0.4, 0.6), Vec3.of(5.6, 3.2), UNLIMITED))
                .containsExactly(Vec3.of(0.4, 0.6), Vec3.of(5.5, 0.5), Vec3.of(5.6, 3.2));
    }

    @Test
    void routeDoesNotSqueezeBetweenDiagonalWalls() {
        assertThat(new Pathfinder(Terrain.drawn(".#", "#.")).route(new Tile(0, 0), new Tile(1, 1)))
                .isEmpty();
    }

    @Test
    void searchGivesUpAtItsLimit() {
        Pathfinder pathfinder = new Pathfinder(Terrain.drawn("...", "##.", "..."));

        assertThat(pathfinder.route(new Tile(0, 0), new Tile(0, 2), 6)).isEmpty();
        assertThat(pathfinder.waypoints(Vec3.of(0.5, 0.5), Vec3.of(0.5, 2.5), 6))
                .isEmpty();
        assertThat(pathfinder.reachedLimit()).isTrue();
        assertThat(pathfinder.route(new Tile(0, 0), new Tile(0, 2), 7)).isPresent();
        assertThat(pathfinder.reachedLimit()).isFalse();
    }

    @Test
    void unreachableGoalIsNotBlamedOnTheLimit() {
        Pathfinder pathfinder = new Pathfinder(Terrain.drawn("..#."));

        assertThat(pathfinder.route(new Tile(0, 0), new Tile(3, 0), 6)).isEmpty();
        assertThat(pathfinder.reachedLimit()).isFalse();
    }

    @Test
    void hugeFlatTerrainIsCrossedVisitingOnlyTheRoute() {
        Pathfinder pathfinder = new Pathfinder(Terrain.flat(100_000, 100));

        Route route = pathfinder
                .route(new Tile(0, 0), new Tile(99_999, 40_000), 100_000)
                .orElseThrow();

        assertThat(route.length()).isCloseTo(59_999 + 40_000 * Math.sqrt(2), within(1e-6));
    }

    @Test
    void endsOffTheTerrainHaveNoPath() {
        Pathfinder pathfinder = new Pathfinder(Terrain.flat(10, 100));

        assertThat(pathfinder.route(new Tile(0, 0), new Tile(10, 0))).isEmpty();
        assertThat(pathfinder.waypoints(Vec3.of(-1, 1), Vec3.of(1, 1), UNLIMITED))
                .isEmpty();
        assertThat(pathfinder.waypoints(Vec3.of(1, 1), Vec3.of(Double.NaN, 1), UNLIMITED))
                .isEmpty();
    }
}
