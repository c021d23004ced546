package dev.plesio.server.core.worldstate;

import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.replication.LoopSubscribers;
import dev.plesio.server.core.replication.StreamPublisher;
import dev.plesio.server.core.replication.Update;
import dev.plesio.server.core.runtime.ActorPart;
import dev.plesio.server.core.runtime.ActorServices;
import dev.plesio.server.core.runtime.StateMachine;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends one world-wide state to every node: a change at once, and further ones at most once a tick. */
final class WorldStatePublisher extends ActorPart {
    private static final long LOOP_BIT = 1L << WorldStateSubscriber.LOOP;

    private final LoopSubscribers nodes;
    private final String type;

    /** A successor starts a new incarnation, with a snapshot. */
    private final transient StreamPublisher<EncodedMessage> stream;

    /** Null until the first snapshot. Empty if the save cannot be loaded. */
    private transient @Nullable List<EncodedMessage> latest;

    /** Part of the stream. */
    private transient long quietUntilMs;

    WorldStatePublisher(LoopSubscribers nodes, ActorServices services, String type, long nowMs) {
        super(services);
        this.nodes = nodes;
        this.type = type;
        this.stream = new StreamPublisher<>(nowMs, 0, EncodedMessage::bytes, (older, newer) -> newer);
    }

    void subscribe(ToAnyActor.SubscribeWorldState subscribe, long nowMs) {
        nodes.expire(nowMs);
        nodes.renew(subscribe.node(), WorldStateSubscriber.LOOP, nowMs);
        if (latest != null) {
            send(
                    subscribe.node(),
                    subscribe.needsSnapshot() ? stream.snapshot(latest, List.of()) : List.of(stream.heartbeat()));
        }
    }

    /** Takes the state as it is now, or null if its save cannot be loaded. */
    void publish(byte @Nullable [] state, long nowMs) {
        if (latest == null) {
            latest = state == null ? List.of() : List.of(new EncodedMessage(type, state));
            sendToAll(stream.snapshot(latest, List.of()));
        } else if (state != null && !Arrays.equals(state, latest.get(0).encoded())) {
            latest = List.of(new EncodedMessage(type, state));
            stream.changed(0, latest.get(0));
        }
        if (dueMs() <= nowMs) {
            quietUntilMs = nowMs + config.tickMs();
            sendToAll(stream.flush(false));
        }
    }

    long dueMs() {
        return stream.hasUnsent(0) ? quietUntilMs : StateMachine.NEVER;
    }

    private void sendToAll(List<Update<EncodedMessage>> updates) {
        nodes.forEachNode((node, loops) -> send(node, updates));
    }

    private void send(long node, List<Update<EncodedMessage>> updates) {
        updates.forEach(update -> bus.toLoops(node, LOOP_BIT, new ToLoop.WorldState(type, update)));
    }
}
