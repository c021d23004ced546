package dev.plesio.server.core.session.login;

import dev.plesio.protocol.message.TokenBucket;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** A rate for each of many keys. It remembers those that were used last, and one that is forgotten starts afresh. */
final class KeyedRateLimiter {
    private static final int MAX_KEYS = 16_384;

    private final double perSecond;
    private final int burst;
    private final Map<Long, TokenBucket> byLastUse = new LinkedHashMap<>();

    KeyedRateLimiter(double perSecond, int burst) {
        this.perSecond = perSecond;
        this.burst = burst;
    }

    /** A refusal costs nothing, so whoever waits as told gets in. */
    boolean admits(long key, long nowMs) {
        TokenBucket bucket =
                Objects.requireNonNullElseGet(byLastUse.remove(key), () -> new TokenBucket(perSecond, burst, nowMs));
        byLastUse.put(key, bucket);
        if (byLastUse.size() > MAX_KEYS) {
            byLastUse.remove(byLastUse.keySet().iterator().next());
        }
        return bucket.available(nowMs) >= 1 && bucket.take(1, nowMs);
    }
}
