package dev.plesio.server.cluster.actors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class LoadMeterTest {
    private final LoadMeter meter = new LoadMeter();
    private long nowMs = 1_000;

    @Test
    void whatTheStartCostIsLeftOut() {
        useEachSecond(900, 1);
        assertThat(meter.read()).isEmpty();

        useEachSecond(500, 3);
        assertThat(meter.read()).hasValue(0.5);
        useEachSecond(100, 1);
        assertThat(meter.read()).hasValue(0.1);
    }

    @Test
    void averageDampsAPeakAndFollowsALastingChange() {
        useEachSecond(100, 20);

        useEachSecond(700, 1);
        assertThat(meter.read()).hasValueCloseTo(0.2, within(0.001));
        useEachSecond(700, 20);
        assertThat(meter.read()).hasValueCloseTo(0.7, within(0.02));
    }

    private void useEachSecond(int busyMs, int seconds) {
        for (int i = 0; i < seconds; i++) {
            meter.add(busyMs * 1_000_000L);
            nowMs += 1_000;
            meter.sample(nowMs);
        }
    }
}
