package dev.plesio.server.core.session;

import dev.plesio.server.core.session.login.AdmissionControl;

/** One login's place in the queue by which {@link AdmissionControl} spreads a burst of logins over time. */
final class LoginTurn {
    /** A login that gets no turn for this long is refused, well before it would time out. */
    private static final int MAX_WAIT_MS = 10_000;

    /** The least wait of a login whose turn came while the node was behind. */
    private static final int RETRY_MS = 50;

    /** When the client may be welcomed, and the latest that this may be. Zero until it has asked. */
    private long turnMs;

    private long deadlineMs;

    /** Whether the client may be welcomed now, on a loop that has this lag. The first call queues it. */
    boolean hasCome(AdmissionControl control, long lagMs, long nowMs) {
        if (turnMs == 0) {
            deadlineMs = nowMs + MAX_WAIT_MS;
            turnMs = control.nextTurnMs(nowMs, deadlineMs);
        }
        if (nowMs >= turnMs && !control.keepsUp(lagMs)) {
            turnMs = control.nextTurnMs(nowMs + RETRY_MS, deadlineMs);
        }
        return nowMs >= turnMs;
    }

    boolean isTooLate() {
        return turnMs > deadlineMs;
    }

    /** When a client that waits for its welcome should next be looked at. */
    long nextCheckMs(long nowMs) {
        return Math.max(nowMs, turnMs);
    }
}
