package dev.plesio.server.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class OverloadDetectorTest {
    private OverloadDetector.Sample last = new OverloadDetector.Sample(0, new long[2], 0, 0);
    private final OverloadDetector overloadDetector = new OverloadDetector(5, last);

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

    private boolean seconds(int count, int ticksOfSecondLoop, int latePercent) {
        boolean overloaded = false;
        for (int i = 0; i < count; i++) {
            overloaded = pass(1_000, ticksOfSecondLoop, latePercent);
        }
        return overloaded;
    }

    private boolean pass(long ms, int ticksOfSecondLoop, int latePercent) {
        long[] ticks = {last.loopTicks()[0] + 90, last.loopTicks()[1] + ticksOfSecondLoop};
        last = new OverloadDetector.Sample(
                last.timeMs() + ms, ticks, last.ticks() + 100, last.lateTicks() + latePercent);
        return overloadDetector.add(last);
    }
}
