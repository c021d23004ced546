package dev.plesio.protocol.clock;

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

    // The samples, oldest first. Each is kept for many seconds, so as objects they would fill the old generation.
    private final double[] offsetsMs = new double[SAMPLES];
    private final long[] roundTripsMs = new long[SAMPLES];
    private int count;

    private double trustedOffsetMs;
    private long trustedRoundTripMs;
    private double offsetMs;
    private long slewedAtMs;
    private int suspectSamplesLeft;

    /**
     * Adds one ping. Its send and answer times are on the local clock, and {@code remoteMs} lies between them.
     *
     * @return whether it agrees with all earlier samples
     */
    public boolean sample(long sentMs, long remoteMs, long answeredMs) {
        long roundTripMs = answeredMs - sentMs;
        double sampleMs = (remoteMs - sentMs) - roundTripMs / 2.0;
        int countBefore = count;
        offsetAt(answeredMs);
        if (count > 0 && isDrifting(sampleMs, roundTripMs) && roundTripMs <= 2 * trustedRoundTripMs) {
            count = 0;
        }
        removeContradicted(sampleMs, roundTripMs);
        boolean agrees = count == countBefore;
        add(sampleMs, roundTripMs);
        if (countBefore == 0 || Math.abs(trustedOffsetMs - offsetMs) > STEP_MS) {
            adopt();
        }
        return agrees;
    }

    /** Jumps to the best estimate without slewing. Use it only while nothing depends on a smooth clock. */
    public void adopt() {
        offsetMs = trustedOffsetMs;
    }

    /** The remote clock minus the local one. It moves towards the best estimate by 5% of the time that passes. */
    public long offsetAt(long localMs) {
        double reach = Math.max(0, localMs - slewedAtMs) * MAX_SLEW;
        slewedAtMs = localMs;
        offsetMs += Math.max(-reach, Math.min(reach, trustedOffsetMs - offsetMs));
        return Math.round(offsetMs);
    }

    public long roundTripMs() {
        return trustedRoundTripMs;
    }

    private void removeContradicted(double sampleMs, long roundTripMs) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            if (Math.abs(offsetsMs[i] - sampleMs) <= (roundTripsMs[i] + roundTripMs) / 2.0 + 2 * READING_ERROR_MS) {
                offsetsMs[kept] = offsetsMs[i];
                roundTripsMs[kept++] = roundTripsMs[i];
            }
        }
        count = kept;
    }

    /** Adds a sample in place of the oldest, and trusts the one with the shortest round trip. */
    private void add(double sampleMs, long roundTripMs) {
        if (count == SAMPLES) {
            count--;
            System.arraycopy(offsetsMs, 1, offsetsMs, 0, count);
            System.arraycopy(roundTripsMs, 1, roundTripsMs, 0, count);
        }
        int best = count++;
        offsetsMs[best] = sampleMs;
        roundTripsMs[best] = roundTripMs;
        for (int i = 0; i < count; i++) {
            best = roundTripsMs[i] < roundTripsMs[best] ? i : best;
        }
        trustedOffsetMs = offsetsMs[best];
        trustedRoundTripMs = roundTripsMs[best];
    }

    /**
     * Whether a recent sample was far from the estimate, by more than its extra delay explains. On a slow link the
     * intervals are so wide that a fast clock could otherwise gain a whole allowance before two of them disagree.
     */
    private boolean isDrifting(double sampleMs, long roundTripMs) {
        double explainedMs = Math.abs(roundTripMs - trustedRoundTripMs) / 2.0;
        boolean far = Math.abs(sampleMs - offsetMs) > explainedMs + DRIFT_MS;
        suspectSamplesLeft = far ? SAMPLES : Math.max(0, suspectSamplesLeft - 1);
        return suspectSamplesLeft > 0;
    }
}
