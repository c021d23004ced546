package dev.plesio.server.core.replication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plesio.server.core.runtime.StateMachine;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Tests the {@link LeaseTable} too, which {@link LoopSubscribers} is built on. */
class LoopSubscribersTest {
    private static final int[] LOOPS = {0, 1, 63};
    private static final int NODES = 2;

    @Test
    void loopIsSentToUntilItUnsubscribesOrItsLeaseExpires() {
        for (int seed = 0; seed < 30; seed++) {
            Random random = new Random(seed);
            LoopSubscribers subscribers = new LoopSubscribers();
            long[][] expiryMs = new long[NODES][Long.SIZE];
            for (long nowMs = 0; nowMs < 200_000; nowMs += 500L * random.nextInt(7)) {
                int node = random.nextInt(NODES);
                int loop = LOOPS[random.nextInt(LOOPS.length)];
                int action = random.nextInt(20);
                if (action < 12) {
                    subscribers.renew(node, loop, nowMs);
                    expiryMs[node][loop] = nowMs + LeaseTable.LEASE_MS;
                } else if (action < 16) {
                    subscribers.remove(node, loop);
                    expiryMs[node][loop] = 0;
                } else if (action == 16) {
                    subscribers.renewAll(nowMs);
                    renewAll(expiryMs, nowMs);
                }
                check(subscribers, expiryMs, nowMs, "the seed " + seed + " at " + nowMs);
            }
        }
    }

    private static void renewAll(long[][] expiryMs, long nowMs) {
        for (long[] ofNode : expiryMs) {
            for (int loop : LOOPS) {
                ofNode[loop] = ofNode[loop] == 0 ? 0 : nowMs + LeaseTable.LEASE_MS;
            }
        }
    }

    private static void check(LoopSubscribers subscribers, long[][] expiryMs, long nowMs, String when) {
        Map<Long, Long> expected = new HashMap<>();
        long nextMs = StateMachine.NEVER;
        for (int node = 0; node < NODES; node++) {
            for (int loop : LOOPS) {
                if (expiryMs[node][loop] > nowMs) {
                    expected.merge((long) node, 1L << loop, Long::sum);
                    nextMs = Math.min(nextMs, expiryMs[node][loop]);
                } else {
                    expiryMs[node][loop] = 0;
                }
            }
        }
        assertThat(subscribers.expire(nowMs)).as(when).isEqualTo(nextMs);
        Map<Long, Long> actual = new HashMap<>();
        subscribers.forEachNode(actual::put);
        assertThat(actual).as(when).isEqualTo(expected);
        assertThat(subscribers.isEmpty()).as(when).isEqualTo(expected.isEmpty());
    }
}
