package dev.plesio.server.cluster.transport;

import com.google.protobuf.ByteString;
import dev.plesio.server.cluster.Timers;
import dev.plesio.server.cluster.membership.Members;
import dev.plesio.server.cluster.transport.NodeMessage.SaveAck;
import dev.plesio.server.cluster.transport.NodeMessage.SaveChunk;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.sql.saves.PendingSaves;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Copies this node's final saves to every other node. An actor that could not save as it stopped restarts on another
 * node, which must write that save before it loads the actor, however long the database is unavailable.
 *
 * <p>The saves go to each node as one byte stream, because a zone's save may not fit in a message. One chunk is in
 * flight at a time, and is resent until it is acknowledged. Thread-safe.
 */
public final class SaveRelay {
    private static final int CHUNK_BYTES = 128 << 10;
    private static final Duration RESEND = Duration.ofMillis(200);

    private final Members members;
    private final NodeLinks links;
    private final Timers timers;
    private final Map<Long, SaveStream> outgoing = new HashMap<>();
    private final Map<Long, SaveStream> incoming = new HashMap<>();

    /** Whether a save came after this node had left the cluster, and so reached nobody. */
    private boolean hasMissedSave;

    public SaveRelay(Members members, NodeLinks links, Timers timers) {
        this.members = members;
        this.links = links;
        this.timers = timers;
    }

    /** Call this before the node takes any shard. */
    public void start(PendingSaves pending) {
        links.on(SaveChunk.class, chunk -> receive(chunk, pending));
        links.on(SaveAck.class, this::advance);
        pending.relayTo(this::send, this::isAllAcknowledged);
    }

    private synchronized void send(Request.FinalSave save) {
        hasMissedSave |= !members.isMember();
        ByteString bytes = SaveStream.encode(save);
        for (long node : members.others()) {
            SaveStream stream = outgoing.computeIfAbsent(node, unused -> new SaveStream());
            boolean idle = stream.isEmpty();
            stream.append(bytes);
            if (idle) {
                sendUntilAcknowledged(node, stream.start());
            }
        }
    }

    private synchronized void advance(SaveAck ack) {
        SaveStream stream = outgoing.get(ack.node());
        if (stream != null && stream.dropUpTo(ack.offset())) {
            sendUntilAcknowledged(ack.node(), ack.offset());
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Never cancelled.
    private synchronized void sendUntilAcknowledged(long node, long offset) {
        // Once this node has left, it no longer knows who the members are.
        List<Long> others = members.others();
        if (members.isMember()) {
            outgoing.keySet().retainAll(others);
        }
        SaveStream stream = outgoing.get(node);
        if (stream != null && stream.start() == offset && !stream.isEmpty()) {
            links.send(node, new SaveChunk(members.selfUid(), offset, stream.first(CHUNK_BYTES)));
            timers.after(RESEND, () -> sendUntilAcknowledged(node, offset));
        }
    }

    private synchronized boolean isAllAcknowledged() {
        return !hasMissedSave && outgoing.values().stream().allMatch(SaveStream::isEmpty);
    }

    /** Ignores a node that is no longer a member: its actors have restarted, so its saves are out of date. */
    private synchronized void receive(SaveChunk chunk, PendingSaves pending) {
        List<Long> others = members.others();
        incoming.keySet().retainAll(others);
        if (others.contains(chunk.node())) {
            SaveStream stream = incoming.computeIfAbsent(chunk.node(), unused -> new SaveStream());
            stream.receive(chunk.offset(), chunk.bytes()).forEach(pending::add);
            links.send(chunk.node(), new SaveAck(members.selfUid(), stream.end()));
        }
    }
}
