package dev.plesio.client;

import dev.plesio.client.internal.clock.SteadyClock;
import dev.plesio.protocol.v1.Wire.ClientFrame;
import java.time.Duration;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * One search for a connection. It tries a transport's addresses one after the other, and pauses after each round of
 * them.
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
    private int hangs;
    private boolean answered;

    // Of the present round.
    private int failures;
    private long retryAfterMs;

    Connector(Transport first, long dueMs, ClientFrame hello, SteadyClock clock, RandomGenerator random) {
        this.next = first;
        this.dueMs = dueMs;
        this.hello = hello;
        this.clock = clock;
        this.random = random;
    }

    void dialIfDue(long nowMs) {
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

    /** How long that one may be silent. It grows with each round that hangs, so that a slow link gets through. */
    long allowanceMs(long leastMs, int addresses) {
        return leastMs << Math.min(hangs / addresses, MAX_DOUBLINGS);
    }

    void noteHang() {
        hangs++;
    }

    /**
     * Closes the attempt, and plans the next. False if the transport has no other.
     *
     * @param hurries keeps the pauses short
     */
    boolean moveOn(Connection failed, Disconnect cause, boolean hurries, long nowMs) {
        failed.abandon(cause.detail());
        attempt = null;
        next = failed.transport.redial().orElse(null);
        answered |= failed.hasSpoken();
        retryAfterMs = Math.max(
                retryAfterMs, cause.retryAfter().map(Duration::toMillis).orElse(0L));
        dueMs = nowMs;
        if (++failures >= failed.transport.addresses()) {
            pauses = hurries ? 0 : Math.min(pauses + 1, MAX_DOUBLINGS);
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

    /** Whether there is any sign of a server: one has spoken, or may have been about to. */
    boolean hasHope() {
        return answered || hangs > 0;
    }

    void close(String cause) {
        Optional.ofNullable(attempt).ifPresent(open -> open.abandon(cause));
    }
}
