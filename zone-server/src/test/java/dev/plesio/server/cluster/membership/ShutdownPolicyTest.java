package dev.plesio.server.cluster.membership;

import static dev.plesio.server.cluster.membership.ShutdownPolicy.GOSSIP_WAIT_MS;
import static dev.plesio.server.cluster.membership.ShutdownPolicy.HAND_OFF_MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.cluster.membership.ShutdownPolicy.Step;
import org.junit.jupiter.api.Test;

class ShutdownPolicyTest {
    private final ShutdownPolicy shutdownPolicy = new ShutdownPolicy(0);

    @Test
    void lastNodeHandsNothingOff() {
        assertThat(shutdownPolicy.next(0, false, false)).isEqualTo(Step.STOP_REGIONS);
        assertThat(shutdownPolicy.next(50, false, false)).isEqualTo(Step.WAIT);
    }

    @Test
    void handOffIsCutShortButTheLeavingIsNotWhileAnotherNodeStays() {
        assertThat(shutdownPolicy.next(HAND_OFF_MS - 1, false, true)).isEqualTo(Step.WAIT);
        assertThat(shutdownPolicy.next(HAND_OFF_MS, false, true)).isEqualTo(Step.STOP_REGIONS);
        assertThat(shutdownPolicy.next(HAND_OFF_MS + 500, true, true)).isEqualTo(Step.WAIT);
        assertThat(shutdownPolicy.next(60_000, true, true)).isEqualTo(Step.WAIT);
    }

    @Test
    void nodeThatLeavesWithAllOthersGoesOnceTheyHaveHadTimeToHearOfIt() {
        assertThat(shutdownPolicy.next(0, false, false)).isEqualTo(Step.STOP_REGIONS);
        assertThat(shutdownPolicy.next(5_000, false, false)).isEqualTo(Step.WAIT);
        assertThat(shutdownPolicy.next(6_000, true, false)).isEqualTo(Step.WAIT);
        assertThat(shutdownPolicy.next(6_000 + GOSSIP_WAIT_MS, true, false)).isEqualTo(Step.STOP_PEKKO);
    }

    @Test
    void nodeThatJoinsAtTheLastMomentIsWaitedFor() {
        assertThat(shutdownPolicy.next(0, true, false)).isEqualTo(Step.STOP_REGIONS);
        assertThat(shutdownPolicy.next(50, true, false)).isEqualTo(Step.WAIT);
        assertThat(shutdownPolicy.next(50 + GOSSIP_WAIT_MS, true, true)).isEqualTo(Step.WAIT);
    }
}
