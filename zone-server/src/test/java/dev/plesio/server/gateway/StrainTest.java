package dev.plesio.server.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StrainTest {
    private Strain.Sample last = new Strain.Sample(0, new long[2], 0, 0);
    private final Strain strain = new Strain(5, last);

    @Test
    void oneSlowLoopClosesTheNodeAfterFiveSecondsAndThreeGoodOnesOpenIt() {
        assertThat(seconds(4, 9, 0)).isFalse();
        assertThat(seconds(1, 9, 0)).isTrue();
        assertThat(seconds(2, 90, 0)).isTrue();
        assertThat(seconds(1, 90, 0)).isFalse();
    }

    @Test
    void zonesThatAreNearlyAllLateCloseItAndSomeDoNot() {
        assertThat(seconds(20, 90, 50)).isFalse();
        assertThat(seconds(5, 90, 80)).isTrue();
    }

    @Test
    void neitherOneLongPauseNorManyShortSpellsCloseIt() {
        assertThat(pass(60_000, 1, 100)).isFalse();
        for (int spell = 0; spell < 10; spell++) {
            assertThat(seconds(1, 90, 0)).isFalse();
            assertThat(seconds(4, 1, 100)).isFalse();
        }
    }

    private boolean seconds(int count, int pulsesOfSecondLoop, int latePercent) {
        boolean overloaded = false;
        for (int i = 0; i < count; i++) {
            overloaded = pass(1_000, pulsesOfSecondLoop, latePercent);
        }
        return overloaded;
    }

    private boolean pass(long ms, int pulsesOfSecondLoop, int latePercent) {
        long[] pulses = {last.pulses()[0] + 90, last.pulses()[1] + pulsesOfSecondLoop};
        last = new Strain.Sample(last.timeMs() + ms, pulses, last.ticks() + 100, last.lateTicks() + latePercent);
        return strain.add(last);
    }
}
