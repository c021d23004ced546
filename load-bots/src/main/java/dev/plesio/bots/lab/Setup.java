package dev.plesio.bots.lab;

import dev.plesio.client.smoothing.Smoother;
import dev.plesio.protocol.motion.Model;

/**
 * The options of a replay. A value out of range throws a {@link LabException}.
 *
 * @param latencyMs one way, from the sender to the observer
 * @param jitterMs each motion's delay differs from the latency by up to this much
 */
public record Setup(Model model, double thresholdM, Smoother smoother, int latencyMs, int jitterMs) {
    private static final double MIN_THRESHOLD_M = 0.001;
    private static final int MAX_THRESHOLD_M = 100;
    private static final int MAX_DELAY_MS = 10_000;

    public Setup {
        if (!(thresholdM >= MIN_THRESHOLD_M && thresholdM <= MAX_THRESHOLD_M)) {
            throw new LabException("--threshold " + thresholdM + " is out of range. Give metres from " + MIN_THRESHOLD_M
                    + " to " + MAX_THRESHOLD_M + ".");
        }
        requireDelay("--latency", latencyMs);
        requireDelay("--jitter", jitterMs);
    }

    private static void requireDelay(String option, int delayMs) {
        if (delayMs < 0 || delayMs > MAX_DELAY_MS) {
            throw new LabException(
                    option + " " + delayMs + " is out of range. Give milliseconds from 0 to " + MAX_DELAY_MS + ".");
        }
    }
}
