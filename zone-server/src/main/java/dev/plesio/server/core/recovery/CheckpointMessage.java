package dev.plesio.server.core.recovery;

import dev.plesio.server.core.runtime.ActorAddress;
import org.jspecify.annotations.Nullable;

/**
 * What nodes tell each other about checkpoints, through {@link PeerStreams}. A <em>generation</em> is one run of an
 * actor. A later run has a higher one.
 */
@SuppressWarnings("ArrayRecordComponent") // Never written to.
public sealed interface CheckpointMessage {

    /** Encoded records. An empty value stands for a record that has been removed. */
    record Records(long[] keys, byte[][] values) {}

    /** From an actor's node to the holder: all of its records, or those that have changed. */
    record Update(ActorAddress actor, long generation, long sequence, boolean full, Records records)
            implements CheckpointMessage {}

    /** The checkpoints of this generation and earlier ones are of no more use. */
    record Drop(ActorAddress actor, long generation) implements CheckpointMessage {}

    /** The actor is starting on the sender's node. Answered with an {@link Answer}. */
    record Claim(ActorAddress actor, long number) implements CheckpointMessage {}

    record Answer(ActorAddress actor, long number, @Nullable Checkpoint checkpoint) implements CheckpointMessage {}

    /**
     * What a successor starts from.
     *
     * @param state after a planned move, the actor's whole {@code State}, in place of its records
     */
    record Checkpoint(long generation, long sequence, byte @Nullable [] state, byte[][] records) {

        boolean isNewerThan(@Nullable Checkpoint other) {
            return other == null
                    || (generation != other.generation ? generation > other.generation : sequence > other.sequence);
        }
    }
}
