/**
 * Checkpoints, from which an actor continues on another node after a planned move or a crash. Start at {@link
 * dev.plesio.server.core.recovery.CheckpointExchange}, which is one node's part, and {@link
 * dev.plesio.server.core.recovery.Checkpointer}, which is one actor's.
 *
 * <p>Nothing here knows what a checkpoint holds. To these classes it is a set of records, each a key and some bytes.
 */
@NullMarked
package dev.plesio.server.core.recovery;

import org.jspecify.annotations.NullMarked;
