package dev.plesio.server.core.session.login;

import dev.plesio.protocol.message.TokenBucket;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.v1.Wire.Goodbye;
import java.math.BigInteger;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** Limits a node's players and its rate of logins, and spreads a burst of logins over time. All gateway loops share one instance. Thread-safe. */
public final class AdmissionControl {
    /** Resumes may fill a node to this multiple of its limit, so that it can take over all players of a failed node. */
    private static final int RESUME_HEADROOM = 2;

    private static final int BURST_S = 6;

    /** The part of the burst that only addresses within their guaranteed rate may use. */
    private static final int RESERVE_S = 2;

    /** The turns of this long may be taken at once. */
    private static final int TURNS_AT_ONCE_MS = 200;

    /** A loop whose packets are this late takes no new player. */
    private static final int MAX_LAG_MS = 50;

    /** Why a client is told to try again later. Each constant is also a counter. */
    public enum Rejection {
        LOGINS_REFUSED_FULL("this node has all the players that it takes", 3_000),
        LOGINS_REFUSED_OVERLOADED("this node cannot keep up with the players that it has", 3_000),
        LOGINS_REFUSED_RATE("too many logins are coming in", 1_000),
        LOGINS_REFUSED_REPEATED("this character has connected too often", 1_000),
        RESUMES_REFUSED_FULL("this node has no room left, even for those who resume", 1_000);

        private final String detail;
        private final int minRetryMs;

        Rejection(String detail, int minRetryMs) {
            this.detail = detail;
            this.minRetryMs = minRetryMs;
        }

        /** The retry time has jitter, so clients that were refused together do not return together. */
        public Goodbye goodbye(RandomGenerator random) {
            return Goodbye.newBuilder()
                    .setReason(Farewell.FAREWELL_FULL)
                    .setDetail(detail)
                    .setRetryAfterMs(random.nextInt(minRetryMs, 2 * minRetryMs))
                    .build();
        }
    }

    private final int maxPlayers;
    private final int reserve;
    private final double turnMs;
    private final boolean yieldsToLoad;
    private final TokenBucket logins;
    private final KeyedRateLimiter addresses = new KeyedRateLimiter();
    private final KeyedRateLimiter characters = new KeyedRateLimiter();
    private int players;
    private boolean overloaded;
    private double lastTurnMs;

    /** Each loop reads the clock separately, and a token bucket's time must not go backwards. */
    private long latestMs;

    /** @param yieldsToLoad whether logins wait while the node is behind */
    public AdmissionControl(int maxPlayers, int loginsPerS, boolean yieldsToLoad) {
        this.yieldsToLoad = yieldsToLoad;
        this.turnMs = 1_000.0 / loginsPerS;
        this.maxPlayers = maxPlayers;
        this.reserve = loginsPerS * RESERVE_S;
        this.logins = new TokenBucket(loginsPerS, loginsPerS * BURST_S, 0);
    }

    public synchronized int players() {
        return players;
    }

    public synchronized boolean isOverloaded() {
        return overloaded;
    }

    public synchronized void setOverloaded(boolean isOverloaded) {
        overloaded = isOverloaded;
    }

    /**
     * Checks a hello before any work is done for it. One address may use the node's whole login rate, but part of the
     * burst is reserved for addresses that stay within their guaranteed rate.
     */
    public synchronized Optional<Rejection> checkHello(boolean resumes, byte[] address, long nowMs) {
        Optional<Rejection> rejection = checkCapacity(resumes);
        if (resumes || rejection.isPresent()) {
            return rejection;
        }
        if (overloaded) {
            return Optional.of(Rejection.LOGINS_REFUSED_OVERLOADED);
        }
        latestMs = Math.max(latestMs, nowMs);
        if (logins.available(latestMs) < 1 + (addresses.admits(networkOf(address), latestMs) ? 0 : reserve)) {
            return Optional.of(Rejection.LOGINS_REFUSED_RATE);
        }
        logins.take(1, latestMs);
        return Optional.empty();
    }

    /** Returns when the next login may be welcomed, and takes that turn unless it is past the deadline. Entering costs most, and a burst of it would delay every player. */
    public synchronized long nextTurnMs(long earliestMs, long deadlineMs) {
        double nextMs = Math.max(lastTurnMs + turnMs, (double) (earliestMs - TURNS_AT_ONCE_MS));
        if (nextMs <= deadlineMs) {
            lastTurnMs = nextMs;
        }
        return Math.max(earliestMs, (long) Math.ceil(nextMs));
    }

    /** Whether a login may take its turn on a loop that has this lag. */
    public synchronized boolean keepsUp(long lagMs) {
        return !overloaded && (!yieldsToLoad || lagMs < MAX_LAG_MS);
    }

    /** Checks a login or resume against its character's rate, once the character is known. */
    public synchronized Optional<Rejection> checkCharacter(long character, long nowMs) {
        latestMs = Math.max(latestMs, nowMs);
        return characters.admits(character, latestMs)
                ? Optional.empty()
                : Optional.of(Rejection.LOGINS_REFUSED_REPEATED);
    }

    /** Takes a player slot, unless the last one was taken since the hello. */
    public synchronized Optional<Rejection> enter(boolean resumes) {
        Optional<Rejection> rejection = checkCapacity(resumes);
        players += rejection.isEmpty() ? 1 : 0;
        return rejection;
    }

    public synchronized void leave() {
        players--;
    }

    private Optional<Rejection> checkCapacity(boolean resumes) {
        return players < (resumes ? RESUME_HEADROOM : 1) * maxPlayers
                ? Optional.empty()
                : Optional.of(resumes ? Rejection.RESUMES_REFUSED_FULL : Rejection.LOGINS_REFUSED_FULL);
    }

    /** The rate limit's key for an address. For IPv6 it is the /64 prefix, since one subscriber has all of that. */
    private static long networkOf(byte[] address) {
        return new BigInteger(1, address, 0, Math.min(address.length, Long.BYTES)).longValue();
    }
}
