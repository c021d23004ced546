package dev.plesio.server.cluster;

import static dev.plesio.server.cluster.Leaving.FAREWELL_MS;
import static dev.plesio.server.cluster.Leaving.HAND_OFF_MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.cluster.Leaving.Step;
import org.junit.jupiter.api.Test;

class LeavingTest {
    private final Leaving leaving = new Leaving(0);

    @Test
    void lastNodeHandsNothingOff() {
        assertThat(leaving.next(0, false, false)).isEqualTo(Step.STOP_REGIONS);
        assertThat(leaving.next(50, false, false)).isEqualTo(Step.WAIT);
    }

    @Test
    void handOffIsCutShortButTheLeavingIsNotWhileAnotherNodeStays() {
        assertThat(leaving.next(HAND_OFF_MS - 1, false, true)).isEqualTo(Step.WAIT);
        assertThat(leaving.next(HAND_OFF_MS, false, true)).isEqualTo(Step.STOP_REGIONS);
        assertThat(leaving.next(HAND_OFF_MS + 500, true, true)).isEqualTo(Step.WAIT);
        assertThat(leaving.next(60_000, true, true)).isEqualTo(Step.WAIT);
    }

    @Test
    void nodeThatLeavesWithAllOthersGoesOnceTheyHaveHadTimeToHearOfIt() {
        assertThat(leaving.next(0, false, false)).isEqualTo(Step.STOP_REGIONS);
        assertThat(leaving.next(5_000, false, false)).isEqualTo(Step.WAIT);
        assertThat(leaving.next(6_000, true, false)).isEqualTo(Step.WAIT);
        assertThat(leaving.next(6_000 + FAREWELL_MS, true, false)).isEqualTo(Step.STOP_PEKKO);
    }

    @Test
    void nodeThatJoinsAtTheLastMomentIsWaitedFor() {
        assertThat(leaving.next(0, true, false)).isEqualTo(Step.STOP_REGIONS);
        assertThat(leaving.next(50, true, false)).isEqualTo(Step.WAIT);
        assertThat(leaving.next(50 + FAREWELL_MS, true, true)).isEqualTo(Step.WAIT);
    }
}
