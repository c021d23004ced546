package dev.plesio.testkit.sim.cluster;

import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * What the network does to each message between two nodes. Delays are drawn one by one, so messages overtake.
 *
 * @param dropRate the share of messages that are lost
 * @param repeatRate the share that arrive twice
 */
public record NetworkFaults(int minDelayMs, int maxDelayMs, double dropRate, double repeatRate) {
    /** A sound network in one data centre. */
    public static final NetworkFaults NONE = new NetworkFaults(1, 1, 0, 0);

    /** Far worse than any network that a cluster should run on. */
    public static final NetworkFaults HARSH = new NetworkFaults(1, 60, 0.1, 0.05);

    /** The delay of each copy of one message that arrives. */
    public IntStream delays(RandomGenerator random) {
        int copies = random.nextDouble() < dropRate ? 0 : random.nextDouble() < repeatRate ? 2 : 1;
        return IntStream.range(0, copies).map(copy -> random.nextInt(minDelayMs, maxDelayMs + 1));
    }
}
