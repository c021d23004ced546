package dev.plesio.bots.bench.load;

/**
 * What the players observed while a server was measured.
 *
 * @param connected players in the world at the end
 * @param framesPerS NaN if the load does not count them
 * @param lateP99Ms how late the generator itself sent moves, or NaN if it does not know
 */
public record Observed(
        int connected, long corrections, double bytesPerS, double framesPerS, double lateP99Ms, Seen seen) {

    /**
     * What the probes observed. Latencies are zero without a sample.
     *
     * @param longestUnsentMs the longest that any probe waited for a move in its view, near or far
     * @param missing how often a probe lacked a player that had been well inside its view for a second
     * @param stale how often it had one that had been well outside for a second
     */
    public record Seen(
            long samples,
            double p50Ms,
            double p99Ms,
            double longestUnsentMs,
            double inView,
            long missing,
            long stale) {}
}
