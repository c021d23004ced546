package dev.plesio.protocol.message;

/**
 * A token-bucket rate limiter. Taking too much leaves a negative balance, which must refill before more is available.
 */
public final class TokenBucket {
    private final double perMs;
    private final double burst;
    private double tokens;
    private long filledAtMs;

    public TokenBucket(double perSecond, double burst, long nowMs) {
        this.perMs = perSecond / 1000;
        this.burst = burst;
        this.tokens = burst;
        this.filledAtMs = nowMs;
    }

    public double available(long nowMs) {
        tokens = Math.min(burst, tokens + (nowMs - filledAtMs) * perMs);
        filledAtMs = nowMs;
        return tokens;
    }

    /** Takes tokens even if there are too few, and returns whether there were enough. */
    public boolean take(int count, long nowMs) {
        tokens = available(nowMs) - count;
        return tokens >= 0;
    }
}
