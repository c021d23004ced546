package dev.plesio.bots.bench.load;

import java.util.stream.IntStream;

/**
 * The players of one load. A few of them are probes, which decode all that they receive and measure latency.
 *
 * @param sideM the side of the square that they walk in
 * @param probesAmong the probes are spread over this many of the first players, and so over a server's send order
 * @param timedNeighbours a move counts towards the latency if its mover is among this many nearest to the probe
 */
public record LoadSpec(int players, double sideM, int probesAmong, int timedNeighbours) {
    private static final int MAX_PROBES = 12;

    /** The numbers of the players that are probes. */
    int[] probes() {
        int count = Math.min(MAX_PROBES, probesAmong / 2);
        return IntStream.range(0, count)
                .map(i -> (2 * i + 1) * probesAmong / (2 * count))
                .toArray();
    }
}
