package dev.plesio.protocol.clock;

import java.util.ArrayDeque;

/**
 * Estimates the offset of a remote clock from pings. Gateways use it for their clients, and nodes for the cluster's oldest node.
 *
 * <p>A ping proves that the offset lies in an interval as wide as its round trip. So of the last 16 samples the one
 * with the shortest round trip is trusted, and a sample whose interval misses the newest one's is dropped: one of the
 * clocks has jumped or drifted since.
 */
public final class ClockEstimator {
    private static final int SAMPLES = 16;
    private static final double MAX_SLEW = 0.05;

    /** A larger error is corrected at once. It is half of the default allowance; the other half is for extrapolation error. */
    private static final double STEP_MS = 150;

    private static final double DRIFT_MS = 100;

    /** Both clocks are read in whole milliseconds, so each interval may be this much wider than it looks. */
    private static final double READING_ERROR_MS = 1;

    private record Sample(double offsetMs, long roundTripMs) {
        boolean agreesWith(Sample other) {
            return Math.abs(offsetMs - other.offsetMs)
                    <= (roundTripMs + other.roundTripMs) / 2.0 + 2 * READING_ERROR_MS;
        }
    }

    private final ArrayDeque<Sample> samples = new ArrayDeque<>(SAMPLES);
    private Sample trusted = new Sample(0, 0);
    private double offsetMs;
    private long slewedAtMs;
    private int suspectSamplesLeft;

    /**
     * Adds one ping. Its send and answer times are on the local clock, and {@code remoteMs} lies between them.
     *
     * @return whether it agrees with all earlier samples
     */
    public boolean sample(long sentMs, long remoteMs, long answeredMs) {
        boolean first = samples.isEmpty();
        Sample sample = new Sample((remoteMs - sentMs) - (answeredMs - sentMs) / 2.0, answeredMs - sentMs);
        offsetAt(answeredMs);
        boolean overrules = !first && isDrifting(sample) && sample.roundTripMs <= 2 * trusted.roundTripMs;
        boolean contradicted = samples.removeIf(earlier -> overrules || !earlier.agreesWith(sample));
        if (samples.size() == SAMPLES) {
            samples.removeFirst();
        }
        samples.addLast(sample);
        trusted = sample;
        for (Sample candidate : samples) {
            if (candidate.roundTripMs < trusted.roundTripMs) {
                trusted = candidate;
            }
        }
        if (first || Math.abs(trusted.offsetMs - offsetMs) > STEP_MS) {
            adopt();
        }
        return !contradicted;
    }

    /** Jumps to the best estimate without slewing. Use it only while nothing depends on a smooth clock. */
    public void adopt() {
        offsetMs = trusted.offsetMs;
    }

    /** The remote clock minus the local one. It moves towards the best estimate by 5% of the time that passes. */
    public long offsetAt(long localMs) {
        double reach = Math.max(0, localMs - slewedAtMs) * MAX_SLEW;
        slewedAtMs = localMs;
        offsetMs += Math.max(-reach, Math.min(reach, trusted.offsetMs - offsetMs));
        return Math.round(offsetMs);
    }

    public long roundTripMs() {
        return trusted.roundTripMs;
    }

    /**
     * Whether a recent sample was far from the estimate, by more than its extra delay explains. On a slow link the
     * intervals are so wide that a fast clock could otherwise gain a whole allowance before two of them disagree.
     */
    private boolean isDrifting(Sample sample) {
        double explainedMs = Math.abs(sample.roundTripMs - trusted.roundTripMs) / 2.0;
        boolean far = Math.abs(sample.offsetMs - offsetMs) > explainedMs + DRIFT_MS;
        suspectSamplesLeft = far ? SAMPLES : Math.max(0, suspectSamplesLeft - 1);
        return suspectSamplesLeft > 0;
    }
}
