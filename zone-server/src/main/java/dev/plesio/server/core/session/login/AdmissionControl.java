package dev.plesio.server.core.session.login;

import dev.plesio.protocol.message.TokenBucket;
import dev.plesio.protocol.v1.Wire.Farewell;
import dev.plesio.protocol.v1.Wire.Goodbye;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** Keeps a node from taking on more than it can serve. One serves all its loops, and any thread may call it. */
public final class AdmissionControl {
    /** Resumes may fill a node to this many times its limit, so that it can take all players of another. */
    private static final int RESUME_HEADROOM = 2;

    private static final int BURST_S = 4;

    /** What an address or a character is sure of. Any honest one needs less. */
    private static final double MODEST_PER_S = 1;

    private static final int MODEST_BURST = 20;

    /** Why a client is put off. Each is a counter. */
    public enum Closure {
        LOGINS_REFUSED_FULL("this node has all the players that it takes", 3_000),
        LOGINS_REFUSED_OVERLOADED("this node cannot keep up with the players that it has", 3_000),
        LOGINS_REFUSED_RATE("too many logins are coming in", 1_000),
        LOGINS_REFUSED_REPEATED("this character has connected too often", 1_000),
        RESUMES_REFUSED_FULL("this node has no room left, even for those who resume", 1_000);

        private final String detail;
        private final int leastRetryMs;

        Closure(String detail, int leastRetryMs) {
            this.detail = detail;
            this.leastRetryMs = leastRetryMs;
        }

        /** The times are spread, so that those who were put off together do not come back together. */
        public Goodbye goodbye(RandomGenerator random) {
            return Goodbye.newBuilder()
                    .setReason(Farewell.FAREWELL_FULL)
                    .setDetail(detail)
                    .setRetryAfterMs(random.nextInt(leastRetryMs, 2 * leastRetryMs))
                    .build();
        }
    }

    private final int maxPlayers;
    private final int reserve;
    private final TokenBucket logins;
    private final KeyedRateLimiter addresses = new KeyedRateLimiter(MODEST_PER_S, MODEST_BURST);
    private final KeyedRateLimiter characters = new KeyedRateLimiter(MODEST_PER_S, MODEST_BURST);
    private int players;
    private boolean overloaded;

    /** Each loop reads the clock for itself, and a bucket's time must not go back. */
    private long latestMs;

    public AdmissionControl(int maxPlayers, int loginsPerS) {
        this.maxPlayers = maxPlayers;
        this.reserve = loginsPerS * BURST_S / 2;
        this.logins = new TokenBucket(loginsPerS, loginsPerS * BURST_S, 0);
    }

    public synchronized int players() {
        return players;
    }

    public synchronized void setOverloaded(boolean isOverloaded) {
        overloaded = isOverloaded;
    }

    /**
     * For a hello, before any work is done for it. One address may use the node's whole rate of logins, but half of the
     * burst is kept for those that ask for little.
     */
    public synchronized Optional<Closure> knock(boolean resumes, byte[] address, long nowMs) {
        Optional<Closure> closure = lackOfRoom(resumes);
        if (resumes || closure.isPresent()) {
            return closure;
        }
        if (overloaded) {
            return Optional.of(Closure.LOGINS_REFUSED_OVERLOADED);
        }
        latestMs = Math.max(latestMs, nowMs);
        if (logins.available(latestMs) < 1 + (addresses.admits(networkOf(address), latestMs) ? 0 : reserve)) {
            return Optional.of(Closure.LOGINS_REFUSED_RATE);
        }
        logins.take(1, latestMs);
        return Optional.empty();
    }

    /** For a login or a resume, once it is known whose it is. */
    public synchronized Optional<Closure> recognise(long character, long nowMs) {
        latestMs = Math.max(latestMs, nowMs);
        return characters.admits(character, latestMs) ? Optional.empty() : Optional.of(Closure.LOGINS_REFUSED_REPEATED);
    }

    /** Takes a place, unless the last has gone since the knock. */
    public synchronized Optional<Closure> enter(boolean resumes) {
        Optional<Closure> closure = lackOfRoom(resumes);
        players += closure.isEmpty() ? 1 : 0;
        return closure;
    }

    public synchronized void leave() {
        players--;
    }

    private Optional<Closure> lackOfRoom(boolean resumes) {
        return players < (resumes ? RESUME_HEADROOM : 1) * maxPlayers
                ? Optional.empty()
                : Optional.of(resumes ? Closure.RESUMES_REFUSED_FULL : Closure.LOGINS_REFUSED_FULL);
    }

    /** One subscriber has a whole /64 of IPv6. */
    private static long networkOf(byte[] address) {
        long network = 0;
        for (int i = 0; i < Math.min(address.length, Long.BYTES); i++) {
            network = network << Byte.SIZE | Byte.toUnsignedInt(address[i]);
        }
        return network;
    }
}
