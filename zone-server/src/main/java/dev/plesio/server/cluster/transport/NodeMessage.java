package dev.plesio.server.cluster.transport;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.cluster.membership.ClusterFingerprint;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.recovery.CheckpointPacket;
import dev.plesio.server.core.rules.supervision.Supervisor;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Session;
import dev.plesio.server.core.session.ClientBalancer;
import java.util.List;

/** What nodes send each other through {@link NodeLinks}. A component named {@code node} is the sender's UID. */
@SuppressWarnings("ArrayRecordComponent") // Never written to.
public sealed interface NodeMessage {
    /** Each item is another message, encoded by Kryo. */
    record Batch(List<byte[]> items) implements NodeMessage {}

    record ForConnection(Session session, ToConnection message) implements NodeMessage {}

    record ForLoops(long loops, ToLoop message) implements NodeMessage {}

    record ForCheckpoints(CheckpointPacket packet) implements NodeMessage {}

    /** Cluster Sharding routes this too. */
    record ForActor(ActorAddress to, Object message) implements NodeMessage {}

    /** What a node announces every second: its shards, its public URL if it knows one, and whether it is leaving. */
    record Announcement(long node, List<String> shards, String playUrl, boolean leaving) implements NodeMessage {}

    /**
     * What a node reports every second, for placing shards and clients.
     *
     * @param haveTheirShare the nodes that no more shards are to move to. Only the oldest node knows any.
     */
    record LoadReport(long node, List<ShardLoad> shards, ClientBalancer.Gateway gateway, List<Long> haveTheirShare)
            implements NodeMessage {}

    /** The load of a shard of zones, which is named by the busiest of them. */
    record ShardLoad(ZoneKey busiestZone, double cores) {}

    /** Announces that a shard has got its first actor on a node. */
    record Arrival(long node, String shard) implements NodeMessage {}

    /**
     * The rules that the watchdog has suspended, repeated every second so that they do not run on another node either.
     */
    record Suspended(List<Supervisor.Suspension> rules) implements NodeMessage {}

    /** {@code sentMs} is on the sender's local clock. */
    record Ping(long node, long sentMs) implements NodeMessage {}

    /** {@code sentMs} is copied from the ping. */
    record Pong(long node, long sentMs, long worldMs) implements NodeMessage {}

    record FingerprintRequest(long node) implements NodeMessage {}

    record FingerprintReply(long node, ClusterFingerprint fingerprint) implements NodeMessage {}

    record AdminQuestion(long node, long requestId, byte[] body) implements NodeMessage {}

    /** One part of an answer of {@code length} bytes. */
    record AdminAnswer(long requestId, int offset, int length, byte[] part) implements NodeMessage {}

    record SaveChunk(long node, long offset, byte[] bytes) implements NodeMessage {}

    /** The node has received the stream of saves up to this offset. */
    record SaveAck(long node, long offset) implements NodeMessage {}
}
