package dev.plesio.server.core.session;

import dev.plesio.protocol.clock.ClockEstimator;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.server.core.runtime.StateMachine;

/**
 * Keeps one client's clock offset and round trip fresh. Only one ping is out at a time, so its answer also proves that
 * the client has read everything before it: the one sign of a stalled link that buffers along the way cannot hide.
 */
public final class ClockSync {
    private static final int SAMPLES_BEFORE_WELCOME = 3;

    /**
     * A sample is wrong by up to half its round trip, and a game that is still loading answers late. Starting from such
     * a clock could cost an honest player the allowance, so more samples are taken until one is quicker than this.
     */
    private static final long GOOD_ROUND_TRIP_MS = 250;

    private static final int MAX_SAMPLES_BEFORE_WELCOME = 10;
    private static final long FIRST_INTERVAL_MS = 100;
    private static final long STEADY_INTERVAL_MS = 1_000;

    /** How much longer than the round trip an answer may take before the link counts as stalled. */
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

    /** From now on a ping is overdue once nothing newer than this long ago is known of the client. */
    public void pingAfterSilence(long lengthMs) {
        maxSilenceMs = lengthMs;
    }

    /** The client has sent something that it made at this time. */
    public void heard(long timeMs) {
        heardMs = Math.max(heardMs, timeMs);
    }

    /** Whether the next frame should carry a ping. */
    public boolean isDue(long nowMs) {
        return sentMs == StateMachine.NEVER && nowMs >= nextMs;
    }

    /** When a ping has waited so long for a frame to ride along with that it should have one of its own. */
    public long overdueMs() {
        return sentMs == StateMachine.NEVER
                ? heardMs + Math.min(maxSilenceMs, nextMs + intervalMs / 4 - heardMs)
                : StateMachine.NEVER;
    }

    public Wire.Ping.Builder ping(long nowMs) {
        sentMs = nowMs;
        return Wire.Ping.newBuilder().setNumber(++number).setRoundTripMs((int) clock.roundTripMs());
    }

    /** Takes an answer, and returns whether it was the awaited one. */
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

    /** When the last ping that has been answered was sent. */
    public long answeredPingMs() {
        return answeredPingMs;
    }

    /** About when the client last got a ping. One that is unanswered may or may not have reached it. */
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
        return sentMs != StateMachine.NEVER && unansweredMs(nowMs) > clock.roundTripMs() + STALL_MS;
    }

    /** The client's clock minus world time. */
    public long timeModifiedMs(long nowMs) {
        return clock.offsetAt(nowMs);
    }
}
