package dev.plesio.server.cluster.placement;

import static dev.plesio.server.cluster.placement.ActorType.CHANNEL;
import static dev.plesio.server.cluster.placement.ActorType.ZONE;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RebalanceThrottleTest {
    private final RebalanceThrottle throttle = new RebalanceThrottle();

    @Test
    void noTypeBeginsWhileAnotherMigratesOrPauses() {
        assertThat(throttle.admits(ZONE, 0)).isTrue();
        assertThat(throttle.admits(CHANNEL, 1)).isFalse();
        throttle.noteMigrating(1_000);

        assertThat(throttle.admits(CHANNEL, 999 + RebalanceThrottle.PAUSE_MS)).isFalse();
        assertThat(throttle.admits(CHANNEL, 1_000 + RebalanceThrottle.PAUSE_MS)).isTrue();
    }

    @Test
    void typeWaitsForAnEarlierOneOnlyWhileThatAsks() {
        throttle.noteMigrating(0);
        assertThat(throttle.admits(CHANNEL, 100)).isFalse();

        assertThat(throttle.admits(ZONE, 99 + RebalanceThrottle.QUEUE_MS)).isFalse();
        assertThat(throttle.admits(ZONE, 100 + RebalanceThrottle.QUEUE_MS)).isTrue();
    }
}
