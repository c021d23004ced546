package dev.plesio.server.cluster.transport;

import com.google.protobuf.ByteString;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.sql.saves.PendingSaves;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.pekko.actor.NoSerializationVerificationNeeded;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.Props;
import org.apache.pekko.actor.typed.javadsl.AbstractBehavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.Receive;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;

/**
 * Copies this node's final saves to every other node. An actor that could not save as it stopped restarts on another
 * node, which must write that save before it loads the actor, however long the database is unavailable.
 *
 * <p>The saves go to each node as one byte stream, because a zone's save may not fit in a message. One chunk is in
 * flight at a time, and is resent until it is acknowledged.
 */
public final class SaveRelay extends AbstractBehavior<SaveRelay.Message> {
    private static final String NAME = "saves";
    private static final int CHUNK_BYTES = 128 << 10;
    private static final Duration RESEND = Duration.ofMillis(200);

    public sealed interface Message {}

    @SuppressWarnings("ArrayRecordComponent") // Never written to.
    public record Chunk(long node, long offset, byte[] bytes) implements Message {}

    /** The node has received the stream up to this offset. */
    public record Ack(long node, long offset) implements Message {}

    private record Send(Request.FinalSave save) implements Message, NoSerializationVerificationNeeded {}

    private enum Resend implements Message, NoSerializationVerificationNeeded {
        NOW
    }

    private final PendingSaves pending;

    /** Counts the saves in the mailbox, and the streams that have unacknowledged bytes. */
    private final AtomicInteger unfinished;

    private final NodeActorRefs<Message> refs;
    private final TimerScheduler<Message> timers;
    private final Map<Long, SaveStream> outgoing = new HashMap<>();
    private final Map<Long, SaveStream> incoming = new HashMap<>();

    private SaveRelay(
            ActorContext<Message> context,
            TimerScheduler<Message> timers,
            PendingSaves pending,
            AtomicInteger unfinished) {
        super(context);
        this.unfinished = unfinished;
        this.pending = pending;
        this.timers = timers;
        this.refs = new NodeActorRefs<>(context.getSystem(), NAME);
    }

    /** Call this before the node takes any shard. */
    public static void start(ActorSystem<?> system, PendingSaves pending) {
        AtomicInteger unfinished = new AtomicInteger();
        ActorRef<Message> relay = system.systemActorOf(
                Behaviors.<Message>setup(
                        context -> Behaviors.withTimers(timers -> new SaveRelay(context, timers, pending, unfinished))),
                NAME,
                Props.empty());
        pending.relayTo(
                save -> {
                    unfinished.incrementAndGet();
                    relay.tell(new Send(save));
                },
                () -> unfinished.get() == 0);
    }

    @Override
    public Receive<Message> createReceive() {
        return newReceiveBuilder()
                .onMessage(Send.class, this::send)
                .onMessageEquals(Resend.NOW, this::resend)
                .onMessage(Chunk.class, this::take)
                .onMessage(Ack.class, this::advance)
                .build();
    }

    private Behavior<Message> send(Send send) {
        ByteString bytes = SaveStream.encode(send.save);
        for (long node : refs.members()) {
            if (node != refs.self) {
                SaveStream stream = outgoing.computeIfAbsent(node, unused -> new SaveStream());
                boolean idle = stream.isEmpty();
                stream.append(bytes);
                if (idle) {
                    unfinished.incrementAndGet();
                    sendChunk(node, stream);
                }
            }
        }
        unfinished.decrementAndGet();
        return this;
    }

    private Behavior<Message> resend() {
        Set<Long> members = refs.members();
        // Once this node has left, it no longer knows who the members are.
        if (members.contains(refs.self)) {
            outgoing.forEach((node, stream) -> {
                if (!members.contains(node) && !stream.isEmpty()) {
                    unfinished.decrementAndGet();
                }
            });
            outgoing.keySet().retainAll(members);
        }
        outgoing.forEach(this::sendChunk);
        return this;
    }

    private Behavior<Message> advance(Ack ack) {
        SaveStream stream = outgoing.get(ack.node);
        if (stream != null && stream.dropUpTo(ack.offset)) {
            sendChunk(ack.node, stream);
            if (stream.isEmpty()) {
                unfinished.decrementAndGet();
            }
        }
        return this;
    }

    /** Ignores a node that is no longer a member: its actors have restarted, so its saves are out of date. */
    private Behavior<Message> take(Chunk chunk) {
        Set<Long> members = refs.members();
        incoming.keySet().retainAll(members);
        if (members.contains(chunk.node)) {
            SaveStream stream = incoming.computeIfAbsent(chunk.node, unused -> new SaveStream());
            stream.receive(chunk.offset, chunk.bytes).forEach(pending::add);
            refs.tell(chunk.node, new Ack(refs.self, stream.end()));
        }
        return this;
    }

    private void sendChunk(long node, SaveStream stream) {
        if (!stream.isEmpty()) {
            refs.tell(node, new Chunk(refs.self, stream.start(), stream.first(CHUNK_BYTES)));
            if (!timers.isTimerActive(Resend.NOW)) {
                timers.startSingleTimer(Resend.NOW, RESEND);
            }
        }
    }
}
