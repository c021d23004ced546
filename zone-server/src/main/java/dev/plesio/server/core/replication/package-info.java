/**
 * Keeps a subscriber's copy equal to a publisher's state, over a network that loses, repeats and reorders messages.
 *
 * <p>A {@code StreamPublisher} sends sequenced deltas. A {@code StreamSubscriber} applies them in order, and asks for a
 * snapshot after a gap. A {@code LeaseTable} forgets subscribers that stop renewing, and a {@code ReplicaTable} merges
 * the streams of several zones by epoch. These classes do not know what is replicated, and send nothing themselves.
 */
@NullMarked
package dev.plesio.server.core.replication;

import org.jspecify.annotations.NullMarked;
