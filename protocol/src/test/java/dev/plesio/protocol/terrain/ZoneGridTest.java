package dev.plesio.protocol.terrain;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ZoneGridTest {
    private static final ZoneKey HOME = new ZoneKey(0, 0);

    private final ZoneGrid grid = new ZoneGrid(128);

    @Test
    void borderBelongsToTheHigherZoneOnBothSidesOfTheOrigin() {
        assertThat(grid.zoneAt(Vec3.of(127.99, 128))).isEqualTo(new ZoneKey(0, 1));
        assertThat(grid.zoneAt(Vec3.of(-0.01, -128))).isEqualTo(new ZoneKey(-1, -1));
    }

    @Test
    void ownerChangesOnlyPastTheMargin() {
        ZoneKey east = new ZoneKey(1, 0);

        assertThat(grid.ownerAt(Vec3.of(132, 60), HOME)).isEqualTo(HOME);
        assertThat(grid.ownerAt(Vec3.of(132.01, 60), HOME)).isEqualTo(east);
        assertThat(grid.ownerAt(Vec3.of(124, 60), east)).isEqualTo(east);
    }

    @Test
    void entityThatLeavesByACornerGoesToTheZoneThatItIsIn() {
        assertThat(grid.ownerAt(Vec3.of(129, -5), HOME)).isEqualTo(new ZoneKey(1, -1));
    }

    @Test
    void roomIsTheDistanceToTheNearestMargin() {
        assertThat(grid.roomIn(HOME, Vec3.of(100, 10))).isEqualTo(14);
        assertThat(grid.roomIn(HOME, Vec3.of(135, 10))).isEqualTo(-3);
    }
}
