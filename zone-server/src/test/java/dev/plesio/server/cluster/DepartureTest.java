package dev.plesio.server.cluster;

import static dev.plesio.server.cluster.Departure.FAREWELL_MS;
import static dev.plesio.server.cluster.Departure.HAND_OFF_MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.cluster.Departure.Step;
import org.junit.jupiter.api.Test;

class DepartureTest {
    private final Departure departure = new Departure(0);

    @Test
    void lastNodeHandsNothingOff() {
        assertThat(departure.next(0, false, false)).isEqualTo(Step.STOP_REGIONS);
        assertThat(departure.next(50, false, false)).isEqualTo(Step.WAIT);
    }

    @Test
    void handOffIsCutShortButTheLeavingIsNotWhileAnotherNodeStays() {
        assertThat(departure.next(HAND_OFF_MS - 1, false, true)).isEqualTo(Step.WAIT);
        assertThat(departure.next(HAND_OFF_MS, false, true)).isEqualTo(Step.STOP_REGIONS);
        assertThat(departure.next(HAND_OFF_MS + 500, true, true)).isEqualTo(Step.WAIT);
        assertThat(departure.next(60_000, true, true)).isEqualTo(Step.WAIT);
    }

    @Test
    void nodeThatLeavesWithAllOthersGoesOnceTheyHaveHadTimeToHearOfIt() {
        assertThat(departure.next(0, false, false)).isEqualTo(Step.STOP_REGIONS);
        assertThat(departure.next(5_000, false, false)).isEqualTo(Step.WAIT);
        assertThat(departure.next(6_000, true, false)).isEqualTo(Step.WAIT);
        assertThat(departure.next(6_000 + FAREWELL_MS, true, false)).isEqualTo(Step.STOP_PEKKO);
    }

    @Test
    void nodeThatJoinsAtTheLastMomentIsWaitedFor() {
        assertThat(departure.next(0, true, false)).isEqualTo(Step.STOP_REGIONS);
        assertThat(departure.next(50, true, false)).isEqualTo(Step.WAIT);
        assertThat(departure.next(50 + FAREWELL_MS, true, true)).isEqualTo(Step.WAIT);
    }
}
