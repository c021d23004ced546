package dev.plesio.server.core.session.login;

import dev.plesio.protocol.message.TokenBucket;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A token bucket for each key. Only the most recently used keys are kept, and an evicted key starts with a full bucket.
 */
final class KeyedRateLimiter {
    private static final int MAX_KEYS = 16_384;

    private final double perSecond;
    private final int burst;
    private final Map<Long, TokenBucket> byLastUse = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);

    KeyedRateLimiter(double perSecond, int burst) {
        this.perSecond = perSecond;
        this.burst = burst;
    }

    /** A refusal takes no token, so a client that waits as it was told is admitted. */
    boolean admits(long key, long nowMs) {
        TokenBucket bucket = byLastUse.computeIfAbsent(key, unused -> new TokenBucket(perSecond, burst, nowMs));
        if (byLastUse.size() > MAX_KEYS) {
            byLastUse.remove(byLastUse.keySet().iterator().next());
        }
        return bucket.available(nowMs) >= 1 && bucket.take(1, nowMs);
    }
}
