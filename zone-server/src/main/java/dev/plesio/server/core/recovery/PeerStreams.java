package dev.plesio.server.core.recovery;

import com.google.protobuf.ByteString;
import dev.plesio.server.core.recovery.CheckpointPacket.Chunk;
import dev.plesio.server.core.reliable.ReliableReceiver;
import dev.plesio.server.core.reliable.ReliableSender;
import dev.plesio.server.core.reliable.RetryTimer;
import dev.plesio.server.core.runtime.Counters;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.BiConsumer;

/**
 * A reliable stream of {@link CheckpointMessage}s to and from each other node. A message of any size is cut into
 * chunks. One batch is in flight at a time, so the first message goes at once, and those behind it share a packet.
 */
final class PeerStreams {

    private static final int CHUNK_BYTES = 32_000;

    /** The queue is bounded by {@link #isBusy}, and by the one answer that each claim gets. */
    private static final ReliableSender.Config STREAM = ReliableSender.Config.stopAndWait(100, Integer.MAX_VALUE);

    private record Awaited(long number, Runnable then) {}

    private static final class Peer {
        final ReliableSender<Chunk> sender = new ReliableSender<>(STREAM);
        final Queue<Awaited> awaited = new ArrayDeque<>();
        final ReliableReceiver receiver = new ReliableReceiver();
        ByteString incomplete = ByteString.EMPTY;
        long lastNumber;
    }

    private final long self;
    private final StateCodec codec;
    private final Counters counters;
    private final BiConsumer<Long, CheckpointPacket> transmit;
    private final Map<Long, Peer> peers = new LinkedHashMap<>();

    PeerStreams(long self, StateCodec codec, Counters counters, BiConsumer<Long, CheckpointPacket> transmit) {
        this.self = self;
        this.codec = codec;
        this.counters = counters;
        this.transmit = transmit;
    }

    void setPeers(Collection<Long> nodes) {
        peers.keySet().retainAll(nodes);
        nodes.forEach(node -> peers.computeIfAbsent(node, unused -> new Peer()));
    }

    /** Queues a message for the next {@link #flush}. One for a node that is no peer is dropped. */
    void send(long node, CheckpointMessage message) {
        Peer peer = peers.get(node);
        if (peer != null) {
            byte[] bytes = codec.encode(message);
            counters.add(Counters.Event.CHECKPOINT_BYTES, bytes.length);
            for (int from = 0; from < bytes.length; from += CHUNK_BYTES) {
                int to = Math.min(bytes.length, from + CHUNK_BYTES);
                peer.sender.add(new Chunk(++peer.lastNumber, Arrays.copyOfRange(bytes, from, to), to == bytes.length));
            }
        }
    }

    /** Runs the action once that node has all that has been queued for it, which must be something. */
    void whenAcknowledged(long node, Runnable then) {
        Peer peer = peers.get(node);
        if (peer != null) {
            peer.awaited.add(new Awaited(peer.lastNumber, then));
        }
    }

    /** Whether more than a batch waits for that node. */
    boolean isBusy(long node) {
        Peer peer = peers.get(node);
        return peer != null && peer.sender.bytes() > ReliableSender.MAX_BATCH_BYTES;
    }

    /** Returns the messages that the packet has completed. */
    List<CheckpointMessage> receive(CheckpointPacket packet, long nowMs) {
        Peer peer = peers.get(packet.node());
        List<CheckpointMessage> messages = new ArrayList<>();
        if (peer != null && packet instanceof CheckpointPacket.Ack ack) {
            peer.sender.acknowledge(ack.number(), nowMs);
            while (!peer.awaited.isEmpty() && peer.awaited.element().number <= ack.number()) {
                peer.awaited.remove().then.run();
            }
        } else if (peer != null && packet instanceof CheckpointPacket.Chunks batch) {
            List<Chunk> fresh = peer.receiver.accept(batch.chunks());
            transmit.accept(packet.node(), new CheckpointPacket.Ack(self, peer.receiver.last()));
            for (Chunk chunk : fresh) {
                peer.incomplete = peer.incomplete.concat(ByteString.copyFrom(chunk.data()));
                if (chunk.last()) {
                    byte[] whole = peer.incomplete.toByteArray();
                    peer.incomplete = ByteString.EMPTY;
                    messages.add((CheckpointMessage) codec.decode(whole));
                }
            }
        }
        return messages;
    }

    /** Sends what is new or overdue, and returns when an acknowledgement will next be overdue. */
    long flush(long nowMs) {
        long retryMs = RetryTimer.NEVER;
        for (Map.Entry<Long, Peer> entry : peers.entrySet()) {
            ReliableSender<Chunk> sender = entry.getValue().sender;
            sender.checkTimeout(nowMs);
            List<Chunk> batch = sender.poll(nowMs);
            if (!batch.isEmpty()) {
                transmit.accept(entry.getKey(), new CheckpointPacket.Chunks(self, batch));
            }
            retryMs = Math.min(retryMs, sender.retryMs());
        }
        return retryMs;
    }
}
