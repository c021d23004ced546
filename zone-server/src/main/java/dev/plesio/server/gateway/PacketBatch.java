package dev.plesio.server.gateway;

import java.util.ArrayList;
import java.util.List;

/**
 * The packets of one gateway thread that are encoded but not yet written. A system call leaves the processor's caches
 * and branch predictor cold for the code that follows it. So a tick encodes many packets, and then writes them all.
 */
final class PacketBatch {
    /** Writing this many takes a millisecond, which is too little to distort a ping's timestamp. */
    private static final int MAX_PACKETS = 128;

    private final List<SocketWriter> writers = new ArrayList<>();
    private final int[] starts = new int[MAX_PACKETS + 1];
    private final byte[] bytes = new byte[64 << 10];

    /** Copies the packet. It is written when the batch is full, or at the next {@link #flush}. */
    void add(SocketWriter writer, byte[] packet, int offset, int length) {
        if (writers.size() == MAX_PACKETS || starts[writers.size()] + length > bytes.length) {
            flush();
        }
        if (length > bytes.length) {
            writer.send(SocketWriter.BINARY, packet, offset, length);
            return;
        }
        int start = starts[writers.size()];
        System.arraycopy(packet, offset, bytes, start, length);
        writers.add(writer);
        starts[writers.size()] = start + length;
    }

    void flush() {
        try {
            for (int i = 0; i < writers.size(); i++) {
                writers.get(i).send(SocketWriter.BINARY, bytes, starts[i], starts[i + 1] - starts[i]);
            }
        } finally {
            writers.clear();
        }
    }
}
