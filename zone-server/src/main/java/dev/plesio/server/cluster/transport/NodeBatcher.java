package dev.plesio.server.cluster.transport;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Batches the messages from this node to one other. Sending a message through Artery costs far more than encoding it,
 * whatever its size. So the first message after a pause is sent at once, and those that follow closely are sent
 * together. Thread-safe.
 */
public final class NodeBatcher {
    /** The time between two batches that are not full. */
    private static final Duration GAP = Duration.ofMillis(10);

    /**
     * The gap after a batch of {@link #MANY} or more. With only the short gap, Artery takes a fifth of a busy node's
     * time. A move may wait for it twice, on its way to the zone and from there, so it cannot be longer.
     */
    private static final Duration BUSY_GAP = Duration.ofMillis(25);

    private static final int MANY = 4;

    private static final int FULL_BYTES = 100_000;

    /** An upper bound on what Kryo adds to each message of a batch. */
    private static final int OVERHEAD_BYTES = 8;

    private final Consumer<NodeMessage.Batch> send;
    private final BiConsumer<Duration, Runnable> after;
    private List<byte[]> waiting = new ArrayList<>();
    private int bytes;
    private boolean inGap;

    public NodeBatcher(Consumer<NodeMessage.Batch> send, BiConsumer<Duration, Runnable> after) {
        this.send = send;
        this.after = after;
    }

    public synchronized void add(byte[] message) {
        if (bytes + message.length > FULL_BYTES) {
            flush();
        }
        waiting.add(message);
        bytes += message.length + OVERHEAD_BYTES;
        if (!inGap) {
            endGap();
        }
    }

    private synchronized void endGap() {
        inGap = !waiting.isEmpty();
        if (inGap) {
            Duration gap = waiting.size() < MANY ? GAP : BUSY_GAP;
            flush();
            after.accept(gap, this::endGap);
        }
    }

    private void flush() {
        if (!waiting.isEmpty()) {
            send.accept(new NodeMessage.Batch(waiting));
            waiting = new ArrayList<>();
            bytes = 0;
        }
    }
}
