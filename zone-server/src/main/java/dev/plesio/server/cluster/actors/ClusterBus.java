package dev.plesio.server.cluster.actors;

import dev.plesio.server.cluster.Workers;
import dev.plesio.server.cluster.transport.NodeLinks;
import dev.plesio.server.cluster.transport.NodeMessage.ForConnection;
import dev.plesio.server.cluster.transport.NodeMessage.ForLoops;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Store;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.Session;
import dev.plesio.server.core.session.GatewayLoops;
import dev.plesio.server.core.worldstate.WorldStateReplica;
import java.util.Optional;
import java.util.function.Supplier;

/** The message bus of a real node. It reaches the sharded actors, the store, and each node's gateway loops. */
public record ClusterBus(
        long self,
        ShardedActors actors,
        NodeLinks links,
        GatewayLoops loops,
        Store store,
        Workers workers,
        WorldStateReplica worldStates)
        implements MessageBus {
    /** From now on, what other nodes send to this one's loops is delivered. */
    public ClusterBus {
        links.on(ForConnection.class, item -> loops.deliver(item.session(), item.message()));
        links.on(ForLoops.class, item -> loops.deliver(item.loops(), item.message()));
    }

    @Override
    public void send(ActorAddress to, Object message) {
        actors.tell(to, message);
    }

    @Override
    public void toConnection(Session session, ToConnection message) {
        if (session.node() == self) {
            loops.deliver(session, message);
        } else {
            links.sendBatched(session.node(), new ForConnection(session, message));
        }
    }

    @Override
    public void toLoops(long node, long loopBits, ToLoop message) {
        if (node == self) {
            loops.deliver(loopBits, message);
        } else {
            links.sendBatched(node, new ForLoops(loopBits, message));
        }
    }

    @Override
    public boolean work(ActorAddress resultTo, Supplier<Optional<ToAnyActor>> task) {
        return workers.start(() -> task.get().ifPresent(result -> actors.tell(resultTo, result)));
    }

    @Override
    public void toStore(ActorAddress resultTo, long number, Request request) {
        store.submit(
                request,
                result -> actors.find(resultTo)
                        .ifPresent(actor -> actor.tellStoreReply(new ToAnyActor.StoreReply(number, result))));
    }
}
