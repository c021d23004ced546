package dev.plesio.server.gateway;

import java.util.Arrays;

/**
 * Tells from a sample each second whether a node cannot keep up. Only a run of bad samples counts, and a pause of any
 * length is one sample, so a collection or a busy neighbour does not close the node.
 */
final class OverloadDetector {
    /** A tenth of what a loop should manage. Every move then reaches its viewers later than the latency target. */
    private static final int MIN_PULSES_PER_S = 10;

    private static final int MIN_TICKS = 4;
    private static final double MAX_LATE_SHARE = 0.75;
    private static final int SAMPLES_TO_RECOVER = 3;

    /** Counts since the node's start: the pulses of each loop, and the ticks of all zones. */
    @SuppressWarnings("ArrayRecordComponent") // Never written to, and never compared.
    record Sample(long timeMs, long[] pulses, long ticks, long lateTicks) {}

    private final int samplesToClose;
    private Sample last;
    private boolean overloaded;
    private int contrary;

    OverloadDetector(int samplesToClose, Sample first) {
        this.samplesToClose = samplesToClose;
        this.last = first;
    }

    /** Returns whether the node is overloaded now. */
    boolean add(Sample sample) {
        contrary = isBad(sample) == overloaded ? 0 : contrary + 1;
        last = sample;
        if (contrary >= (overloaded ? SAMPLES_TO_RECOVER : samplesToClose)) {
            overloaded = !overloaded;
            contrary = 0;
        }
        return overloaded;
    }

    private boolean isBad(Sample sample) {
        long[] pulses = new long[sample.pulses.length];
        Arrays.setAll(pulses, loop -> sample.pulses[loop] - last.pulses[loop]);
        long ticks = sample.ticks - last.ticks;
        return Arrays.stream(pulses).anyMatch(count -> count * 1_000 < MIN_PULSES_PER_S * (sample.timeMs - last.timeMs))
                || (ticks >= MIN_TICKS && sample.lateTicks - last.lateTicks > MAX_LATE_SHARE * ticks);
    }
}
