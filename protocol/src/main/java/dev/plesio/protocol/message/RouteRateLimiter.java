package dev.plesio.protocol.message;

import dev.plesio.protocol.v1.Wire;
import java.util.HashMap;
import java.util.Map;

/** Holds one sender to each route's rate. */
public final class RouteRateLimiter {
    /** What an honest sender has piled up during a stall must pass. */
    private static final int BURST_S = 5;

    private final Map<Integer, TokenBucket> byRoute = new HashMap<>();

    /** Counts one message, unless it is beyond the rate. */
    public boolean admits(Wire.Route route, long nowMs) {
        TokenBucket bucket = byRoute.computeIfAbsent(
                route.getId(),
                id -> new TokenBucket(route.getMaxPerSecond(), route.getMaxPerSecond() * BURST_S, nowMs));
        return bucket.available(nowMs) >= 1 && bucket.take(1, nowMs);
    }
}
