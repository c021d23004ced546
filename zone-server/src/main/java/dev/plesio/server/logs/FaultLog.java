package dev.plesio.server.logs;

import dev.plesio.server.game.RuleLog;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs rules that go wrong. Clients can cause that as often as they may send, so only the 1st, 2nd, 4th, 8th… is logged. */
public final class FaultLog implements RuleLog {
    private static final Logger LOG = LoggerFactory.getLogger(FaultLog.class);

    /** A rule's first runs load its classes, so its first overruns say nothing unless they are this long. */
    private static final long GROSS_MS = 500;

    private static final int TELLING_OVERRUNS = 4;

    private final Map<String, Long> failures = new ConcurrentHashMap<>();
    private final Map<String, Long> overruns = new ConcurrentHashMap<>();

    @Override
    public long nanos() {
        return System.nanoTime();
    }

    @Override
    public void failed(String rule, Throwable problem) {
        long count = failures.merge(rule, 1L, Long::sum);
        if (Long.bitCount(count) == 1) {
            LOG.error("The rule for {} failed ({} so far)", rule, count, problem);
        }
    }

    @Override
    public void overran(String rule, long tookMs) {
        long count = overruns.merge(rule, 1L, Long::sum);
        if (Long.bitCount(count) == 1 && (count >= TELLING_OVERRUNS || tookMs >= GROSS_MS)) {
            LOG.warn("The rule for {} took {} ms, which is over a tick ({} so far)", rule, tookMs, count);
        }
    }

    @Override
    public RuleLog about(long character, String name) {
        Mention mention = new Mention(character, name);
        return new RuleLog() {
            @Override
            public long nanos() {
                return FaultLog.this.nanos();
            }

            @Override
            public void failed(String rule, Throwable problem) {
                mention.in(() -> FaultLog.this.failed(rule, problem));
            }

            @Override
            public void overran(String rule, long tookMs) {
                mention.in(() -> FaultLog.this.overran(rule, tookMs));
            }
        };
    }
}
