package dev.plesio.server.core.session;

import dev.plesio.protocol.clock.ClockEstimator;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.runtime.StateMachine;

/**
 * Measures one client's clock offset and round-trip time with pings.
 *
 * <p>Only one ping is outstanding at a time, so its pong also proves that the client has read everything before it.
 * That detects a stalled link, which buffers along the route would otherwise hide.
 */
public final class ClockSync {
    private static final int SAMPLES_BEFORE_WELCOME = 3;

    /**
     * A sample can be wrong by half its round trip, and a game that is still loading answers late. Such an error could
     * use up an honest player's movement tolerance, so the login takes more samples until one is faster than this.
     */
    private static final long GOOD_ROUND_TRIP_MS = 250;

    private static final int MAX_SAMPLES_BEFORE_WELCOME = 10;
    private static final long FIRST_INTERVAL_MS = 100;
    private static final long STEADY_INTERVAL_MS = 1_000;

    /** How much longer than the round trip a pong may take before the link counts as stalled. */
    private static final long STALL_MS = 500;

    private final ClockEstimator clock = new ClockEstimator();
    private long number;
    private long sentMs = StateMachine.NEVER;
    private long nextMs;
    private long intervalMs = FIRST_INTERVAL_MS;
    private int answers;
    private boolean measured;
    private long answeredPingMs;
    private long heardMs;
    private long maxSilenceMs = Long.MAX_VALUE;

    /** From now on, a ping is overdue when the latest sign of life from the client is this old. */
    public void pingAfterSilence(long lengthMs) {
        maxSilenceMs = lengthMs;
    }

    /** Records a sign of life: the client sent something that it created at this time. */
    public void heard(long timeMs) {
        heardMs = Math.max(heardMs, timeMs);
    }

    /** Whether the next packet should carry a ping. */
    public boolean isDue(long nowMs) {
        return sentMs == StateMachine.NEVER && nowMs >= nextMs;
    }

    /** When a due ping stops waiting for another packet to carry it, and gets its own. */
    public long overdueMs() {
        return sentMs == StateMachine.NEVER
                ? heardMs + Math.min(maxSilenceMs, nextMs + intervalMs / 4 - heardMs)
                : StateMachine.NEVER;
    }

    public Wire.Ping.Builder ping(long nowMs) {
        sentMs = nowMs;
        return Wire.Ping.newBuilder().setNumber(++number).setRoundTripMs((int) clock.roundTripMs());
    }

    /** Handles a pong. Returns false if it does not match the outstanding ping. */
    boolean answer(Wire.Pong pong, long nowMs) {
        if (sentMs == StateMachine.NEVER || pong.getNumber() != number) {
            return false;
        }
        boolean steady = clock.sample(sentMs, pong.getClientTimeMs(), nowMs);
        answeredPingMs = sentMs;
        heard(sentMs);
        sentMs = StateMachine.NEVER;
        if (!measured) {
            clock.adopt();
            measured = ++answers
                    >= (clock.roundTripMs() <= GOOD_ROUND_TRIP_MS
                            ? SAMPLES_BEFORE_WELCOME
                            : MAX_SAMPLES_BEFORE_WELCOME);
        } else {
            intervalMs = steady ? Math.min(STEADY_INTERVAL_MS, intervalMs * 3 / 2) : FIRST_INTERVAL_MS;
        }
        nextMs = isMeasured() ? nowMs + intervalMs : nowMs;
        return true;
    }

    /** Measures again soon, because the client's clock looks wrong. */
    void hurry(long nowMs) {

        intervalMs = FIRST_INTERVAL_MS;
        nextMs = Math.min(nextMs, nowMs + FIRST_INTERVAL_MS);
    }

    boolean isMeasured() {
        return measured;
    }

    /** When the last answered ping was sent. */
    public long answeredPingMs() {
        return answeredPingMs;
    }

    /** Estimates when the client last received a ping. An unanswered ping may or may not have reached it. */
    long lastContactMs() {
        long pingMs = sentMs == StateMachine.NEVER ? answeredPingMs : (answeredPingMs + sentMs) / 2;
        return pingMs + clock.roundTripMs() / 2;
    }

    long unansweredMs(long nowMs) {
        return sentMs == StateMachine.NEVER ? 0 : nowMs - sentMs;
    }

    long roundTripMs() {
        return clock.roundTripMs();
    }

    public boolean isStalled(long nowMs) {
        // The first test saves most calls two cache misses.
        return unansweredMs(nowMs) > STALL_MS && unansweredMs(nowMs) > clock.roundTripMs() + STALL_MS;
    }

    /** The client's clock minus world time. */
    public long timeModifiedMs(long nowMs) {
        return clock.offsetAt(nowMs);
    }
}
