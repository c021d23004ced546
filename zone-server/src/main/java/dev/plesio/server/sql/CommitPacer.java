package dev.plesio.server.sql;

import dev.plesio.server.core.persistence.store.Request;

/**
 * Decides how long a request may wait for others to share its commit. A commit costs as much as ten transactions in
 * it, and on a fast disk few would arrive during the one before. Not thread-safe.
 */
final class CommitPacer {
    static final long MAX_DELAY_NS = 20_000_000;

    /** Each request that has shared a commit puts the next one off by this much, so a lone sender never waits. */
    private static final long DELAY_PER_REQUEST_NS = 5_000_000;

    private long nextCommitNs;

    CommitPacer(long nowNs) {
        nextCommitNs = nowNs;
    }

    /** When a request that arrives now must be run. */
    long dueNs(Request request, long nowNs) {
        if (request instanceof Request.ReadRecords
                || (request instanceof Request.Transact transact && transact.urgent())) {
            return nowNs;
        }
        // Many actors save at the same moment, and no player waits for that.
        return nowNs + (request instanceof Request.Save ? MAX_DELAY_NS : Math.max(0, nextCommitNs - nowNs));
    }

    void onBatch(int requests, long nowNs) {
        nextCommitNs = nowNs + Math.min(MAX_DELAY_NS, (requests - 1) * DELAY_PER_REQUEST_NS);
    }
}
