package dev.plesio.server.core.recovery;

import dev.plesio.server.core.reliable.Sequenced;
import java.util.List;

/** The packets of {@link PeerStreams}. Receiving one twice does no harm. */
public sealed interface CheckpointPacket {

    /** The sender's UID. */
    long node();

    /** A batch, starting at the oldest chunk that is unacknowledged. */
    record Chunks(long node, List<Chunk> chunks) implements CheckpointPacket {}

    record Ack(long node, long number) implements CheckpointPacket {}

    /** A piece of an encoded {@link CheckpointMessage}. */
    @SuppressWarnings("ArrayRecordComponent") // Never written to.
    record Chunk(long number, byte[] data, boolean last) implements Sequenced {

        private static final int OVERHEAD_BYTES = 16;

        @Override
        public int bytes() {
            return OVERHEAD_BYTES + data.length;
        }
    }
}
