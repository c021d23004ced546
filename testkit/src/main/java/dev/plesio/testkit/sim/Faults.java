package dev.plesio.testkit.sim;

/**
 * What the network does to each message between two nodes. Delays are drawn one by one, so messages overtake.
 *
 * @param dropRate the share of messages that are lost
 * @param repeatRate the share that arrive twice
 */
public record Faults(int minDelayMs, int maxDelayMs, double dropRate, double repeatRate) {
    /** A sound network in one data centre. */
    public static final Faults NONE = new Faults(1, 1, 0, 0);

    /** Far worse than any network that a cluster should run on. */
    public static final Faults HARSH = new Faults(1, 60, 0.1, 0.05);
}
