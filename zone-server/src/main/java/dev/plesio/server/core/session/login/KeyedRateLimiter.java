package dev.plesio.server.core.session.login;

import dev.plesio.protocol.message.TokenBucket;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A token bucket for each key. Only the most recently used keys are kept, and an evicted key starts with a full bucket.
 */
final class KeyedRateLimiter {
    private static final int MAX_KEYS = 16_384;

    /** The rate that each address and each character is guaranteed. An honest client needs less. */
    private static final double PER_S = 1;

    private static final int BURST = 20;

    private final Map<Long, TokenBucket> byLastUse = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);

    /** A refusal takes no token, so a client that waits as it was told is admitted. */
    boolean admits(long key, long nowMs) {
        TokenBucket bucket = byLastUse.computeIfAbsent(key, unused -> new TokenBucket(PER_S, BURST, nowMs));
        if (byLastUse.size() > MAX_KEYS) {
            byLastUse.remove(byLastUse.keySet().iterator().next());
        }
        return bucket.available(nowMs) >= 1 && bucket.take(1, nowMs);
    }
}
