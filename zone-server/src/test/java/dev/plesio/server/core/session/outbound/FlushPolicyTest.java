package dev.plesio.server.core.session.outbound;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FlushPolicyTest {
    @ParameterizedTest
    @CsvSource({
        "50, 80, 1001, 1060",
        "50, 80, 1039, 1060",
        "50, 80, 1040, 1110",
        "50, 200, 1001, 1160",
        "50, 0, 1001, 1001",
        "1000, 80, 1001, 1071"
    })
    void packetGoesAfterTheLastTickThatItCanWaitFor(int tickMs, int targetMs, long pendingSinceMs, long expectedMs) {
        FlushPolicy flushPolicy = new FlushPolicy(tickMs, targetMs);
        long nowMs = pendingSinceMs;
        while (flushPolicy.deadlineMs(pendingSinceMs) >= flushPolicy.cutoffMs(nowMs)) {
            nowMs++;
        }

        assertThat(nowMs).isEqualTo(expectedMs);
    }
}
