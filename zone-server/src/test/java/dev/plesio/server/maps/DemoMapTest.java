package dev.plesio.server.maps;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Tile;
import dev.plesio.protocol.terrain.Vec3;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DemoMapTest {
    private static final WorldMap MAP = MapReader.builtIn(MapOptions.DEFAULTS);
    private static final Terrain TERRAIN = MAP.terrain();

    @Test
    void isFourZonesSquareAndMostlyOpen() {
        assertThat(TERRAIN.high()).isEqualTo(Vec3.of(512, 512));
        assertThat(MAP.blockedCount()).isBetween(1, 512 * 512 * 2 / 5);
        assertThat(MAP.warnings()).isEmpty();
    }

    @Test
    void spawnPointsAreSpreadOverMostZones() {
        assertThat(MAP.spawnPoints()).hasSizeBetween(16, 24);
        assertThat(MAP.spawnPoints().stream()
                        .map(at -> List.of((int) at.x() / 128, (int) at.y() / 128))
                        .distinct())
                .hasSizeGreaterThanOrEqualTo(12);
    }

    @Test
    void densAreNearSpawnPointsButNotOnTopOfThem() {
        assertThat(MAP.places())
                .filteredOn(place -> place.type().equals("den"))
                .hasSize(21)
                .allSatisfy(den -> {
                    assertThat(TERRAIN.isOpen(den.centre())).isTrue();
                    assertThat(MAP.spawnPoints().stream()
                                    .mapToDouble(den.centre()::groundDistanceTo)
                                    .min()
                                    .orElseThrow())
                            .isBetween(22.0, 45.0);
                });
    }

    @Test
    void bodyThreeTilesWideReachesAllOpenGround() {
        boolean[][] tried = new boolean[512][512];
        BitSet covered = new BitSet();
        Deque<Tile> next =
                new ArrayDeque<>(List.of(TERRAIN.tileOf(MAP.spawnPoints().get(0))));
        while (!next.isEmpty()) {
            Tile at = next.remove();
            if (!tried[at.y()][at.x()] && body(at).noneMatch(tile -> TERRAIN.isBlocked(tile.x(), tile.y()))) {
                body(at).forEach(tile -> covered.set(tile.y() * 512 + tile.x()));
                body(at).filter(tile -> tile.x() == at.x() || tile.y() == at.y())
                        .forEach(next::add);
            }
            tried[at.y()][at.x()] = true;
        }

        assertThat(512 * 512 - covered.cardinality()).isEqualTo(MAP.blockedCount());
    }

    private static Stream<Tile> body(Tile centre) {
        return Stream.of(0, 1, 2, 3, 4, 5, 6, 7, 8).map(i -> new Tile(centre.x() + i % 3 - 1, centre.y() + i / 3 - 1));
    }
}
