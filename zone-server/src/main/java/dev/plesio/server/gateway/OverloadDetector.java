package dev.plesio.server.gateway;

import java.util.Arrays;

/**
 * Decides from one sample a second whether a node is overloaded. Only a run of bad samples counts, and a pause of any
 * length is one sample. So a garbage collection or a busy neighbour does not close the node to logins.
 */
final class OverloadDetector {
    /** A tenth of what a loop should manage. Every move then reaches its viewers later than the latency target. */
    private static final int MIN_LOOP_TICKS_PER_S = 10;

    private static final int MIN_TICKS = 4;
    private static final double MAX_LATE_SHARE = 0.75;
    private static final int SAMPLES_TO_RECOVER = 3;

    /** Totals since the node started: the ticks of each gateway loop, and the ticks of all zones. */
    @SuppressWarnings("ArrayRecordComponent") // Never written to, and never compared.
    record Sample(long timeMs, long[] loopTicks, long ticks, long lateTicks) {}

    private final int samplesToClose;
    private Sample last;
    private boolean overloaded;
    private int contrarySamples;

    OverloadDetector(int samplesToClose, Sample first) {
        this.samplesToClose = samplesToClose;
        this.last = first;
    }

    /** Returns whether the node is overloaded now. */
    boolean add(Sample sample) {
        contrarySamples = isBad(sample) == overloaded ? 0 : contrarySamples + 1;
        last = sample;
        if (contrarySamples >= (overloaded ? SAMPLES_TO_RECOVER : samplesToClose)) {
            overloaded = !overloaded;
            contrarySamples = 0;
        }
        return overloaded;
    }

    private boolean isBad(Sample sample) {
        long[] loopTicks = new long[sample.loopTicks.length];
        Arrays.setAll(loopTicks, loop -> sample.loopTicks[loop] - last.loopTicks[loop]);
        long ticks = sample.ticks - last.ticks;
        return Arrays.stream(loopTicks)
                        .anyMatch(count -> count * 1_000 < MIN_LOOP_TICKS_PER_S * (sample.timeMs - last.timeMs))
                || (ticks >= MIN_TICKS && sample.lateTicks - last.lateTicks > MAX_LATE_SHARE * ticks);
    }
}
