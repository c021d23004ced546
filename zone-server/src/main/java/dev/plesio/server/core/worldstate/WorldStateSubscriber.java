package dev.plesio.server.core.worldstate;

import dev.plesio.game.Group;
import dev.plesio.server.core.messages.EncodedMessage;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.replication.StreamSubscriber;
import dev.plesio.server.core.replication.Update;
import dev.plesio.server.core.rules.definition.GameDefinition;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.ActorBus;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Keeps a node's {@link WorldStateReplica} current. It runs on the node's first gateway loop. Its renewals also start
 * each state's owner, so the world starts, and restarts after a crash, without any player.
 */
public final class WorldStateSubscriber {
    /** The index of the loop that runs it. */
    public static final int LOOP = 0;

    private static final long RETRY_MS = 200;

    private final WorldStateReplica replica;
    private final Map<String, StreamSubscriber<EncodedMessage>> streams = new LinkedHashMap<>();

    public WorldStateSubscriber(GameDefinition game, long node, ActorBus bus, WorldStateReplica replica) {
        this.replica = replica;
        for (String type : game.kinds().worldStates().keySet()) {
            ActorAddress owner = new ActorAddress.OfGroup(type, Group.WORLD);
            streams.put(
                    type,
                    new StreamSubscriber<>(
                            RETRY_MS,
                            needsSnapshot -> bus.to(owner, new ToAnyActor.SubscribeWorldState(node, needsSnapshot)),
                            () -> {}));
        }
    }

    public void receive(ToLoop.WorldState message, long nowMs) {
        StreamSubscriber<EncodedMessage> stream = streams.get(message.type());
        Update<EncodedMessage> update = stream == null ? null : stream.receive(message.update(), nowMs);
        if (update != null) {
            replica.put(
                    message.type(),
                    update.changes().isEmpty() ? null : update.changes().get(0));
        }
    }

    public void tick(long nowMs) {
        streams.values().forEach(stream -> stream.renewIfDue(nowMs));
    }
}
