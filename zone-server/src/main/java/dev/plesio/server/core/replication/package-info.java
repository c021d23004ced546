/**
 * Streams of state from a publisher to its subscribers: leases, sequenced deltas, gap detection and snapshots.
 */
@NullMarked
package dev.plesio.server.core.replication;

import org.jspecify.annotations.NullMarked;
