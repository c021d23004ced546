package dev.plesio.protocol.motion;

import static dev.plesio.protocol.motion.Samples.RULES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Tile;
import dev.plesio.protocol.terrain.Vec3;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CornerToleranceTest {
    private static final Terrain PILLAR = Terrain.drawn("...", ".#.", "...");

    @Test
    void clippingACornerCountsAsGoingRoundIt() {
        Vec3 from = Vec3.of(0.9, 1.2);
        Vec3 to = Vec3.of(1.2, 0.9);

        assertThat(PILLAR.isClear(from, to)).isFalse();
        assertThat(CornerTolerance.isClear(from, to, RULES, PILLAR)).isTrue();
        assertThat(CornerTolerance.corner(from, to, RULES, PILLAR)).contains(Vec3.of(0.9, 0.9));
    }

    @Test
    void cuttingDeepAcrossACornerIsNotClear() {
        assertThat(CornerTolerance.isClear(Vec3.of(0.9, 1.9), Vec3.of(1.9, 0.9), RULES, PILLAR))
                .isFalse();
    }

    @Test
    void wallsThatTouchAtACornerLeaveNoGap() {
        assertThat(CornerTolerance.isClear(Vec3.of(0.95, 0.95), Vec3.of(1.05, 1.05), RULES, Terrain.drawn(".#", "#.")))
                .isFalse();
    }

    @Property(tries = 500, seed = "3")
    void clearStepOnlyJoinsTilesThatAreConnectedBetweenItsEnds(@ForAll long seed) {
        Random random = new Random(seed);
        Terrain terrain = Samples.terrain(random);
        Vec3 from = Samples.openPoint(terrain, random);

        for (int i = 0; i < 50; i++) {
            Vec3 to = from.plus(Samples.vector(random, RULES.allowanceM()));
            if (CornerTolerance.isClear(from, to, RULES, terrain)) {
                assertThat(isJoined(terrain, terrain.tileOf(from), terrain.tileOf(to)))
                        .as("%s to %s", from, to)
                        .isTrue();
            }
        }
    }

    /** Tries every staircase of open tiles that heads for the goal. */
    private static boolean isJoined(Terrain terrain, Tile from, Tile to) {
        if (terrain.isBlocked(from.x(), from.y())) {
            return false;
        }
        int dx = Integer.signum(to.x() - from.x());
        int dy = Integer.signum(to.y() - from.y());
        return from.equals(to)
                || (dx != 0 && isJoined(terrain, new Tile(from.x() + dx, from.y()), to))
                || (dy != 0 && isJoined(terrain, new Tile(from.x(), from.y() + dy), to));
    }
}
