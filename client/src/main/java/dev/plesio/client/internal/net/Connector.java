package dev.plesio.client.internal.net;

import dev.plesio.client.Transport;
import dev.plesio.client.internal.clock.SteadyClock;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One series of attempts to connect. It tries a transport's addresses in turn, and after each round of them pauses with
 * exponential backoff and jitter.
 */
final class Connector {
    /** The first pause is anything up to this, so that the clients of a lost node do not all come back at once. */
    static final long FIRST_PAUSE_MS = 250;

    private static final int MAX_DOUBLINGS = 4;

    private final ClientFrame hello;
    private final SteadyClock clock;
    private final RandomGenerator random;

    private @Nullable Transport next;
    private long dueMs;
    private @Nullable Connection attempt;
    private int pauses;
    private int timeouts;
    private boolean answered;

    // These two count within the current round of addresses.
    private int failures;
    private long retryAfterMs;

    Connector(Transport first, long dueMs, ClientFrame hello, SteadyClock clock, RandomGenerator random) {
        this.next = first;
        this.dueMs = dueMs;
        this.hello = hello;
        this.clock = clock;
        this.random = random;
    }

    void connectIfDue(long nowMs) {
        if (next != null && nowMs >= dueMs) {
            attempt = new Connection(next, clock, hello);
            next = null;
            attempt.open();
        }
    }

    /** The connection that is being tried. Null during a pause. */
    @Nullable
    Connection attempt() {
        return attempt;
    }

    /** How long the attempt may be silent. It doubles with each round that times out, so that a slow link connects. */
    long timeoutMs(long leastMs, int addresses) {
        return leastMs << Math.min(timeouts / addresses, MAX_DOUBLINGS);
    }

    void countTimeout() {
        timeouts++;
    }

    /**
     * Closes the failed attempt and schedules the next. Returns false if the transport offers no other.
     *
     * @param urgent whether to skip the backoff and keep the shortest pause
     */
    boolean tryNext(Connection failed, DisconnectCause cause, boolean urgent, long nowMs) {
        failed.abandon(cause.detail());
        attempt = null;
        next = failed.transport.redial().orElse(null);
        answered |= failed.hasReceived();
        retryAfterMs = Math.max(retryAfterMs, cause.retryAfterMs());
        dueMs = nowMs;
        if (++failures >= failed.transport.addresses()) {
            pauses = urgent ? 0 : Math.min(pauses + 1, MAX_DOUBLINGS);
            long longestMs = FIRST_PAUSE_MS << pauses;
            dueMs += Math.max(retryAfterMs, random.nextLong(longestMs / 2, longestMs));
            failures = 0;
            retryAfterMs = 0;
        }
        return next != null;
    }

    /** Whether the attempt that has just failed was the last of its round. */
    boolean isRoundOver() {
        return failures == 0;
    }

    /** Whether a server may exist: an attempt has received a packet, or has timed out instead of being refused. */
    boolean hasSignOfServer() {
        return answered || timeouts > 0;
    }

    void close(String cause) {
        Optional.ofNullable(attempt).ifPresent(open -> open.abandon(cause));
    }
}
