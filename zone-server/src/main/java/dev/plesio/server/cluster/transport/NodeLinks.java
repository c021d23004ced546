package dev.plesio.server.cluster.transport;

import dev.plesio.server.cluster.CallbackActor;
import dev.plesio.server.cluster.Timers;
import dev.plesio.server.cluster.actors.Alarms;
import dev.plesio.server.cluster.actors.SheddingMailbox;
import dev.plesio.server.cluster.codec.KryoSerializer;
import dev.plesio.server.cluster.membership.Members;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.Props;
import org.apache.pekko.cluster.Member;
import org.jspecify.annotations.Nullable;

/**
 * Sends messages to other nodes at most once, and passes those that arrive to the handler of their type. A message is
 * dropped if its recipient is no member, or has no handler for it yet. Thread-safe.
 */
public final class NodeLinks {
    // Each node has two receiving actors, so that a ping or an operator's query never waits behind the world's
    // messages.
    // The first has its name in every release, so that nodes can tell each other that they differ.
    private static final String DIRECT = "node-messages";
    private static final String BATCHES = "node-batches";

    private static final Duration PRUNE_EVERY = Duration.ofSeconds(1);

    private record Link(ActorRef direct, NodeBatcher batcher) {}

    @SuppressWarnings("ArrayRecordComponent") // Never written to.
    private record Encoded(NodeMessage.ForLoops message, byte[] bytes) {}

    private final ExtendedActorSystem system;
    private final Members members;
    private final Alarms gapEnds;
    private final long startNs = System.nanoTime();
    private final Map<Long, Link> links = new ConcurrentHashMap<>();
    private final Map<Class<?>, Consumer<Object>> handlers = new ConcurrentHashMap<>();

    private volatile @Nullable Encoded lastForLoops;

    public NodeLinks(ExtendedActorSystem system, Members members, Timers timers) {
        this.system = system;
        this.members = members;
        this.gapEnds = new Alarms(timers::afterOnTimerThread);
        on(NodeMessage.Batch.class, this::unpack);
        Props receiver = CallbackActor.props(this::dispatch);
        system.systemActorOf(receiver, DIRECT);
        system.systemActorOf(receiver.withMailbox(SheddingMailbox.ID), BATCHES);
        timers.every(PRUNE_EVERY, () -> links.keySet().retainAll(members.others()));
    }

    /** The handler runs on one of the actors' threads, and must not block. */
    public <M extends NodeMessage> void on(Class<M> type, Consumer<M> handler) {
        handlers.put(type, message -> handler.accept(type.cast(message)));
    }

    /** Sends a message at once, by itself. */
    public void send(long node, NodeMessage message) {
        Link link = links.computeIfAbsent(node, this::open);
        if (link != null) {
            link.direct.tell(message, ActorRef.noSender());
        }
    }

    /** Sends a message through the node's {@link NodeBatcher}, which is cheaper and may delay it a little. */
    public void sendBatched(long node, NodeMessage message) {
        Link link = links.computeIfAbsent(node, this::open);
        if (link != null) {
            link.batcher.add(encode(message));
        }
    }

    /** A zone or a channel sends the same message to one node after another, and it is encoded only for the first. */
    @SuppressWarnings("ReferenceEquality") // To compare two deltas would cost as much as to encode one.
    private byte[] encode(NodeMessage message) {
        if (!(message instanceof NodeMessage.ForLoops next)) {
            return KryoSerializer.codec().encode(message);
        }
        Encoded last = lastForLoops;
        if (last == null || last.message.message() != next.message() || last.message.loops() != next.loops()) {
            last = new Encoded(next, KryoSerializer.codec().encode(next));
            lastForLoops = last;
        }
        return last.bytes;
    }

    /** A gap ends at the nearest multiple of its length, so the batches to all nodes leave together and wake the threads once. */
    private void afterGap(Duration gap, Runnable task) {
        long nowMs = (System.nanoTime() - startNs) / 1_000_000;
        long gapMs = gap.toMillis();
        gapEnds.set(task, (nowMs + gapMs + gapMs / 2) / gapMs * gapMs, nowMs);
    }

    private @Nullable Link open(long node) {
        Member member = members.find(node).orElse(null);
        if (member == null) {
            return null;
        }
        ActorRef batches = resolve(member, BATCHES);
        return new Link(
                resolve(member, DIRECT),
                new NodeBatcher(batch -> batches.tell(batch, ActorRef.noSender()), this::afterGap));
    }

    private ActorRef resolve(Member member, String name) {
        return system.provider().resolveActorRef(member.address() + "/system/" + name);
    }

    private void unpack(NodeMessage.Batch batch) {
        batch.items().forEach(bytes -> dispatch(KryoSerializer.codec().decode(bytes)));
    }

    private void dispatch(Object message) {
        handlers.getOrDefault(message.getClass(), unhandled -> {}).accept(message);
    }
}
