package dev.plesio.bots.bench.load;

import java.util.stream.IntStream;

/**
 * Who takes part in one load.
 *
 * @param sideM of the square that they walk in
 * @param probesAmong the probes are spread over this many of the first players, and so over a server's order of sending
 * @param timedNeighbours a move counts towards the latency if its mover is among this many nearest to the probe
 */
public record LoadSpec(int players, double sideM, int probesAmong, int timedNeighbours) {
    private static final int MAX_PROBES = 12;

    /** The numbers of the players that decode all that they get. */
    int[] probes() {
        int count = Math.min(MAX_PROBES, probesAmong / 2);
        return IntStream.range(0, count)
                .map(i -> (2 * i + 1) * probesAmong / (2 * count))
                .toArray();
    }
}
