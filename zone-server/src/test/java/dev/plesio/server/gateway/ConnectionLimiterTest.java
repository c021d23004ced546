package dev.plesio.server.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ConnectionLimiterTest {
    private final ConnectionLimiter<Integer> limiter = new ConnectionLimiter<>(1);

    @Test
    void socketsThatWaitToBeTurnedAwayAreBoundedAndNeverDisplaceAPlayer() {
        limiter.arrive(0);
        limiter.loggedIn(0);
        for (int socket = 1; socket <= ConnectionLimiter.MAX_TURNED_AWAY; socket++) {
            assertThat(limiter.arrive(socket).displaced()).isEmpty();
        }

        ConnectionLimiter.Arrival<Integer> last = limiter.arrive(-1);

        assertThat(last.hasPlace()).isFalse();
        assertThat(last.displaced()).contains(1);
        assertThat(limiter.size()).isEqualTo(1 + ConnectionLimiter.MAX_TURNED_AWAY);
    }

    @Test
    void playerWhoLeavesFreesThePlace() {
        limiter.arrive(0);
        limiter.loggedIn(0);

        limiter.closed(0);

        assertThat(limiter.arrive(1).hasPlace()).isTrue();
    }
}
