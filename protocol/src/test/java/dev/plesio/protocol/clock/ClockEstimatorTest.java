package dev.plesio.protocol.clock;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClockEstimatorTest {
    private static final long HOUR_MS = 3_600_000;

    private final ClockEstimator clock = new ClockEstimator();
    private long nowMs = 60 * 24 * HOUR_MS;

    @Test
    void firstSampleIsTakenAtOnce() {
        ping(120, 20, 20);

        assertThat(clock.offsetAt(nowMs)).isEqualTo(120);
        assertThat(clock.roundTripMs()).isEqualTo(40);
    }

    @Test
    void shortestRoundTripIsTrusted() {
        ping(1_000, 190, 10);
        ping(1_000, 10, 10);
        assertThat(ping(1_000, 10, 150)).isTrue();

        assertThat(clock.offsetAt(nowMs + 10_000)).isEqualTo(1_000);
        assertThat(clock.roundTripMs()).isEqualTo(20);
    }

    @Test
    void onlyTheLastSixteenSamplesCount() {
        ping(0, 5, 5);
        for (int i = 0; i < 15; i++) {
            ping(0, 50, 50);
        }
        assertThat(clock.roundTripMs()).isEqualTo(10);

        ping(0, 50, 50);

        assertThat(clock.roundTripMs()).isEqualTo(100);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, -1})
    void errorOfUpTo150MsIsSlewedAwayAtFivePercent(int sign) {
        ping(0, 10, 10);
        ping(sign * 150L, 10, 10);

        assertThat(clock.offsetAt(nowMs)).isZero();
        assertThat(clock.offsetAt(nowMs + 1_000)).isEqualTo(sign * 50L);
        assertThat(clock.offsetAt(nowMs + 60_000)).isEqualTo(sign * 150L);
    }

    @ParameterizedTest
    @ValueSource(longs = {151, -151})
    void largerErrorIsSteppedOver(long offsetMs) {
        ping(0, 10, 10);
        ping(offsetMs, 10, 10);

        assertThat(clock.offsetAt(nowMs)).isEqualTo(offsetMs);
    }

    @Test
    void adoptingSkipsTheSlew() {
        ping(0, 190, 10);
        ping(0, 10, 10);

        clock.adopt();

        assertThat(clock.offsetAt(nowMs)).isZero();
    }

    @Test
    void jumpedClockOverrulesFasterSamplesFromBeforeTheJump() {
        ping(0, 1, 1);

        assertThat(ping(HOUR_MS, 80, 80)).isFalse();

        assertThat(clock.offsetAt(nowMs)).isEqualTo(HOUR_MS);
        assertThat(clock.roundTripMs()).isEqualTo(160);
    }

    @Test
    void driftingClockIsFollowedByItsNewestSampleUnlessThatWasDelayed() {
        ping(0, 100, 100);
        ping(300, 100, 100);

        ping(400, 110, 110);
        ping(400, 900, 100);

        assertThat(clock.offsetAt(nowMs + 60_000)).isEqualTo(400);
    }

    /** Pings a clock that is truly {@code offsetMs} ahead, over a link with the given delays. */
    private boolean ping(long offsetMs, long outMs, long backMs) {
        long sentMs = nowMs;
        nowMs += outMs + backMs;
        return clock.sample(sentMs, sentMs + outMs + offsetMs, nowMs);
    }
}
