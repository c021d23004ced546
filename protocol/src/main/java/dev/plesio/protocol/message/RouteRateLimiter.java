package dev.plesio.protocol.message;

import dev.plesio.protocol.v1.Wire;
import java.util.HashMap;
import java.util.Map;

/** Limits one sender to each route's message rate. */
public final class RouteRateLimiter {
    /** The burst, in seconds of the rate. It lets through what an honest sender queued during a stall. */
    private static final int BURST_S = 5;

    private final Map<Integer, TokenBucket> byRoute = new HashMap<>();

    /** Counts one message and returns true, unless it exceeds the rate. */
    public boolean admits(Wire.Route route, long nowMs) {
        TokenBucket bucket = byRoute.computeIfAbsent(
                route.getId(),
                id -> new TokenBucket(route.getMaxPerSecond(), route.getMaxPerSecond() * BURST_S, nowMs));
        return bucket.available(nowMs) >= 1 && bucket.take(1, nowMs);
    }
}
