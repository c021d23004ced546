package dev.plesio.server.core.recovery;

import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.StateMachine;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.Queue;
import java.util.Set;
import java.util.function.LongSupplier;

/**
 * One node's part in keeping checkpoints. Thread-safe.
 *
 * <ol>
 *   <li>{@link OutgoingCheckpoints} streams the records of this node's zones and groups to one other node, the
 *       <em>holder</em>, whose {@link HeldCheckpoints} only keeps the bytes.
 *   <li>An actor that migrates leaves its whole state here, as one last checkpoint.
 *   <li>A successor asks every node, and its {@link CheckpointClaims} takes the newest answer. That is the last checkpoint after a
 *       planned move, and the holder's after a crash.
 *   <li>The older checkpoints are dropped once the successor's own holder has a newer one. So a crash in the middle of
 *       a move or a recovery loses no more than any other.
 * </ol>
 */
public final class CheckpointExchange {

    /** An actor that starts within this time of its shard's arrival may have a checkpoint on another node. */
    public static final long CLAIM_WINDOW_MS = HeldCheckpoints.ORPHAN_MS + 5_000;

    /** While an actor waits for a node, this often the members are looked at, as that node may have gone. */
    private static final long POLL_MS = 20;

    /** Further messages are dropped, as the network might. Their senders repeat them. */
    private static final int MAX_HELD_OUTPUT = 16_384;

    private final long self;
    private final CheckpointLink link;
    private final StateCodec codec;
    private final Counters counters;
    private final LongSupplier clock;
    private final PeerStreams streams;
    private final OutgoingCheckpoints outgoing;
    private final HeldCheckpoints held;
    private final CheckpointClaims claims;
    private final Queue<CheckpointMessage> toSelf = new ArrayDeque<>();
    private CheckpointLink.Peers peers = CheckpointLink.Peers.NONE;

    /** The peers and this node. */
    private Set<Long> nodes;

    private long wakeMs = StateMachine.NEVER;

    /** The clock may be any that runs steadily. */
    public CheckpointExchange(long self, CheckpointLink link, StateCodec codec, Counters counters, LongSupplier clock) {
        this.self = self;
        this.link = link;
        this.codec = codec;
        this.counters = counters;
        this.clock = clock;
        this.streams = new PeerStreams(self, codec, counters, link::send);
        this.outgoing = new OutgoingCheckpoints(self, streams, this::send);
        this.held = new HeldCheckpoints(counters);
        this.claims = new CheckpointClaims(outgoing, counters);
        this.nodes = Set.of(self);
    }

    public synchronized void receive(CheckpointPacket packet) {
        if (!nodes.contains(packet.node())) {
            updatePeers();
        }
        streams.receive(packet, clock.getAsLong()).forEach(message -> handle(packet.node(), message));
        advance();
    }

    /** Call when {@link CheckpointLink#wakeAfter} says so, and whenever the peers may have changed. */
    public synchronized void wake() {
        wakeMs = wakeMs <= clock.getAsLong() + 1 ? StateMachine.NEVER : wakeMs;
        updatePeers();
        advance();
    }

    /** Whether every actor that has left this node has been taken over by a successor. */
    public synchronized boolean isHandedOver() {
        return !held.hasDepartures();
    }

    /** Whether it keeps no checkpoint for a successor. */
    public synchronized boolean isEmpty() {
        return held.isEmpty();
    }

    /** Call when the node stops. The actors that have left without a successor make their final saves. */
    public synchronized void close() {
        held.abandonDepartures();
    }

    StateCodec codec() {
        return codec;
    }

    /** False on a single node. It takes no lock. */
    boolean hasHolder() {
        return outgoing.hasHolder();
    }

    /** Begins a run of an actor. It must wait while it is {@linkplain OwnCheckpoint#claiming claiming}. */
    synchronized void open(OwnCheckpoint own, boolean streamed, boolean mayHaveCheckpoint, Runnable alert) {
        if (streamed) {
            outgoing.add(own);
        }
        if (mayHaveCheckpoint || held.has(own.actor)) {
            updatePeers();
            CheckpointMessage claim = claims.begin(own, nodes, clock.getAsLong());
            nodes.forEach(node -> send(node, claim));
            advance();
        }
        // Not earlier: an actor that took a step before its first message would have nothing to do, and stop.
        own.alert = alert;
    }

    /** @param required whether the actor's output is to wait until the holder has these records, and all before */
    synchronized void write(OwnCheckpoint own, Long2ObjectMap<byte[]> changed, boolean required) {
        outgoing.write(own, changed, required);
        advance();
    }

    /** Sends an actor's output in its order, once the holder has what is required. */
    synchronized void release(OwnCheckpoint own, Runnable send, boolean mayDrop) {
        if (!own.blocked) {
            send.run();
        } else if (!mayDrop || own.heldCount() < MAX_HELD_OUTPUT) {
            own.hold(send);
        } else {
            counters.count(Counters.Event.MAILBOX_OVERFLOWS);
        }
    }

    /**
     * Keeps the state of an actor that migrates, until its successor has taken over.
     *
     * @param unclaimed runs if none does, on any thread
     */
    synchronized void leave(OwnCheckpoint own, byte[] state, Runnable unclaimed) {
        HeldCheckpoints.Departure departure = succeeded -> {
            outgoing.end(own);
            if (!succeeded) {
                unclaimed.run();
            }
        };
        // The last checkpoint takes the place of any older one here.
        own.outdatedAt.remove(self);
        held.keepLast(own, state, departure, clock.getAsLong());
        advance();
    }

    /** The actor has ended, and no successor is to continue it. */
    synchronized void end(OwnCheckpoint own) {
        outgoing.end(own);
        advance();
    }

    /** The actor has stopped with its node. The holder keeps its checkpoint. */
    synchronized void forget(OwnCheckpoint own) {
        own.stopped = true;
        outgoing.forget(own);
    }

    private void send(long node, CheckpointMessage message) {
        if (node == self) {
            toSelf.add(message);
        } else {
            streams.send(node, message);
        }
    }

    private void handle(long from, CheckpointMessage message) {
        if (message instanceof CheckpointMessage.Update update) {
            held.update(from, update);
        } else if (message instanceof CheckpointMessage.Drop drop) {
            held.drop(drop);
        } else if (message instanceof CheckpointMessage.Claim claim) {
            send(from, new CheckpointMessage.Answer(claim.actor(), claim.number(), held.claim(claim.actor(), from)));
        } else if (message instanceof CheckpointMessage.Answer answer) {
            claims.receive(from, answer);
        }
    }

    private void updatePeers() {
        CheckpointLink.Peers now = link.peers();
        if (!now.equals(peers)) {
            Set<Long> present = new LinkedHashSet<>(now.all());
            present.add(self);
            peers = now;
            nodes = present;
            streams.setPeers(now.all());
            outgoing.chooseHolder(now.staying());
            claims.retain(present);
            held.onNodesGone(node -> !present.contains(node), clock.getAsLong());
        }
    }

    /** Ends each call: sends what is due, and sets the timer. */
    private void advance() {
        long nowMs = clock.getAsLong();
        long dueMs = held.startOrphans(link::start, nowMs);
        do {
            while (!toSelf.isEmpty()) {
                handle(self, toSelf.remove());
            }
            outgoing.advance();
        } while (!toSelf.isEmpty());
        dueMs = Math.min(dueMs, streams.flush(nowMs));
        if (claims.expire(nowMs)) {
            dueMs = Math.min(dueMs, nowMs + POLL_MS);
        }
        if (dueMs < wakeMs || (wakeMs < nowMs && dueMs != StateMachine.NEVER)) {
            wakeMs = dueMs;
            link.wakeAfter(Math.max(1, dueMs - nowMs));
        }
    }
}
