package dev.plesio.protocol.terrain;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PatchTest {
    private static final Terrain ROOMS = Terrain.drawn("..#..", "..#..", ".....");
    private static final Patch GAP_CLOSED = new Patch(2, 2, 1, 1, true);
    private static final Patch WALL_OPENED = new Patch(2, 0, 1, 1, false);
    private static final Vec3 WEST = Vec3.of(0.5, 0.5);
    private static final Vec3 EAST = Vec3.of(4.5, 0.5);

    @Test
    void patchBlocksFlatGroundAsAWallDoes() {
        Terrain field = Terrain.flat(5, 100).with(List.of(new Patch(2, 0, 1, 2, true)));

        assertThat(field.firstWall(WEST, EAST)).isBetween(0.374, 0.376);
        assertThat(field.isClear(Vec3.of(0.5, 2.5), Vec3.of(4.5, 2.5))).isTrue();
    }

    @Test
    void laterPatchOverridesAnEarlierOneAndNewPatchesReplaceTheOld() {
        Terrain reopened = ROOMS.with(List.of(GAP_CLOSED, GAP_CLOSED.opened(), WALL_OPENED));

        assertThat(reopened.isBlocked(2, 2)).isFalse();
        assertThat(reopened.isBlocked(2, 0)).isFalse();
        assertThat(reopened.with(List.of()).isBlocked(2, 0)).isTrue();
    }

    @Test
    void patchOpensNothingOutsideTheWorld() {
        assertThat(ROOMS.with(List.of(new Patch(-5, -5, 20, 20, false))).isBlocked(-1, 0))
                .isTrue();
    }

    @Test
    void onlyTheDoorThatAMoverIsInOpensForIt() {
        Terrain closed = ROOMS.with(List.of(GAP_CLOSED, new Patch(4, 0, 1, 1, true)));

        assertThat(closed.from(WEST).isBlocked(2, 2)).isTrue();
        assertThat(closed.from(Vec3.of(2.5, 2.5)).isBlocked(2, 2)).isFalse();
        assertThat(closed.from(Vec3.of(2.5, 2.5)).isBlocked(4, 0)).isTrue();
    }

    @Test
    void doorLetsAMoverOutOfAWallOnlyIfItClosedOnItThere() {
        Terrain closed = ROOMS.with(List.of(new Patch(2, 0, 1, 3, true)));

        assertThat(closed.from(Vec3.of(2.5, 2.5)).isBlocked(2, 1)).isTrue();
        assertThat(closed.from(Vec3.of(2.5, 1.5)).isBlocked(2, 1)).isFalse();
    }

    @Test
    void pathsFollowThePatches() {
        assertThat(new Pathfinder(ROOMS).waypoints(WEST, EAST, 100)).isNotEmpty();
        assertThat(new Pathfinder(ROOMS.with(List.of(GAP_CLOSED))).waypoints(WEST, EAST, 100))
                .isEmpty();
        assertThat(new Pathfinder(ROOMS.with(List.of(GAP_CLOSED, WALL_OPENED))).waypoints(WEST, EAST, 100))
                .isNotEmpty();
    }

    @Property
    void patchBlocksExactlyItsTiles(@ForAll long seed) {
        Random random = new Random(seed);
        Patch patch = new Patch(
                random.nextInt(-100, 30), random.nextInt(-100, 30), random.nextInt(1, 70), random.nextInt(1, 70), true);
        Terrain terrain = new Terrain(-100, -100, 200, 200, 100, new BitSet()).with(List.of(patch));

        assertThat(IntStream.range(0, 200 * 200)
                        .filter(i -> terrain.isBlocked(i % 200 - 100, i / 200 - 100)
                                != patch.covers(i % 200 - 100, i / 200 - 100)))
                .isEmpty();
    }
}
