package dev.plesio.server.cluster;

import static dev.plesio.server.cluster.Pace.Lane.CHANNELS;
import static dev.plesio.server.cluster.Pace.Lane.ZONES;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PaceTest {
    private final Pace pace = new Pace();

    @Test
    void noLaneBeginsWhileAnotherMovesOrRests() {
        assertThat(pace.admits(ZONES, 0)).isTrue();
        assertThat(pace.admits(CHANNELS, 1)).isFalse();
        pace.noteMoving(1_000);

        assertThat(pace.admits(CHANNELS, 999 + Pace.REST_MS)).isFalse();
        assertThat(pace.admits(CHANNELS, 1_000 + Pace.REST_MS)).isTrue();
    }

    @Test
    void laneWaitsForAnEarlierOneOnlyWhileThatAsks() {
        pace.noteMoving(0);
        assertThat(pace.admits(CHANNELS, 100)).isFalse();

        assertThat(pace.admits(ZONES, 99 + Pace.QUEUE_MS)).isFalse();
        assertThat(pace.admits(ZONES, 100 + Pace.QUEUE_MS)).isTrue();
    }
}
