package dev.plesio.bots.cheat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.bots.Worlds;
import dev.plesio.bots.cheat.CheatOracle.Claim;
import dev.plesio.protocol.terrain.Vec3;
import java.util.List;
import org.junit.jupiter.api.Test;

class CheatOracleTest {
    private final CheatOracle oracle = new CheatOracle(Worlds.rooms(40).terrain(), Worlds.RULES, 0);

    @Test
    void maximumSpeedPlusOneAllowanceIsLegalAndNoMore() {
        assertThat(isIllegal(at(0, 1, 5), at(1000, 8.79, 5))).isFalse();
        assertThat(isIllegal(at(0, 1, 5), at(1000, 8.81, 5))).isTrue();
    }

    @Test
    void hopsThatAreEachLegalAddUpEvenToAndFro() {
        assertThat(isIllegal(at(0, 1, 5), at(0, 2, 5))).isFalse();
        assertThat(isIllegal(at(0, 1, 5), at(0, 2, 5), at(0, 1, 5))).isTrue();
    }

    @Test
    void standingStillSavesNothingUp() {
        assertThat(isIllegal(at(0, 1, 5), at(60_000, 1, 5), at(60_050, 4, 5))).isTrue();
    }

    @Test
    void timeThatAMoveSpentOnTheLinkIsNotHeldAgainstTheServer() {
        assertThat(isIllegal(at(0, 1, 5), new Claim(Vec3.of(4, 5), 0, 300_000_000, 0)))
                .isFalse();
    }

    @Test
    void slowHopThroughAWallIsIllegalButClippingADoorpostIsNot() {
        assertThat(isIllegal(at(0, 8.9, 5), at(1000, 10.1, 5))).isTrue();
        assertThat(isIllegal(at(0, 8.9, 1.7), at(1000, 9.3, 2.1))).isFalse();
    }

    private boolean isIllegal(Claim... claims) {
        return oracle.isIllegal(List.of(claims));
    }

    private static Claim at(long timeMs, double x, double y) {
        return new Claim(Vec3.of(x, y), timeMs * 1_000_000, timeMs * 1_000_000, 0);
    }
}
