package dev.plesio.server.cluster.placement;

import static dev.plesio.server.cluster.placement.RebalanceThrottle.Lane.CHANNELS;
import static dev.plesio.server.cluster.placement.RebalanceThrottle.Lane.ZONES;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RebalanceThrottleTest {
    private final RebalanceThrottle throttle = new RebalanceThrottle();

    @Test
    void noLaneBeginsWhileAnotherMigratesOrPauses() {
        assertThat(throttle.admits(ZONES, 0)).isTrue();
        assertThat(throttle.admits(CHANNELS, 1)).isFalse();
        throttle.noteMigrating(1_000);

        assertThat(throttle.admits(CHANNELS, 999 + RebalanceThrottle.PAUSE_MS)).isFalse();
        assertThat(throttle.admits(CHANNELS, 1_000 + RebalanceThrottle.PAUSE_MS))
                .isTrue();
    }

    @Test
    void laneWaitsForAnEarlierOneOnlyWhileThatAsks() {
        throttle.noteMigrating(0);
        assertThat(throttle.admits(CHANNELS, 100)).isFalse();

        assertThat(throttle.admits(ZONES, 99 + RebalanceThrottle.QUEUE_MS)).isFalse();
        assertThat(throttle.admits(ZONES, 100 + RebalanceThrottle.QUEUE_MS)).isTrue();
    }
}
