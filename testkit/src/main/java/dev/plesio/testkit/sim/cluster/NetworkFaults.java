package dev.plesio.testkit.sim.cluster;

import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * The faults of a simulated network. Each message gets its own random delay, so messages can be reordered.
 *
 * @param dropRate the fraction of messages that are lost
 * @param repeatRate the fraction that arrive twice
 */
public record NetworkFaults(int minDelayMs, int maxDelayMs, double dropRate, double repeatRate) {
    /** A healthy network within one data centre. */
    public static final NetworkFaults NONE = new NetworkFaults(1, 1, 0, 0);

    /** Far worse than any network that a cluster should run on. */
    public static final NetworkFaults HARSH = new NetworkFaults(1, 60, 0.1, 0.05);

    /** Draws the fate of one message: one delay for each copy that arrives. */
    public IntStream delays(RandomGenerator random) {
        int copies = random.nextDouble() < dropRate ? 0 : random.nextDouble() < repeatRate ? 2 : 1;
        return IntStream.range(0, copies).map(copy -> random.nextInt(minDelayMs, maxDelayMs + 1));
    }
}
