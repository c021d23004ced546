package dev.plesio.server.core.runtime;

import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.worldstate.WorldStateReplica;
import java.util.Optional;
import java.util.function.Supplier;

/** Delivers messages anywhere in the cluster, at most once. Whatever must arrive is acknowledged and retried. */
public interface MessageBus extends ActorBus {

    /** What this node has been sent of the world-wide states. */
    WorldStateReplica worldStates();

    void toConnection(Session session, ToConnection message);

    /** Sends one copy to a node, for each event loop there whose bit is set in {@code loops}. */
    void toLoops(long node, long loops, ToLoop message);

    /**
     * Runs a slow task on another thread, and sends its result to an actor. Returns false if too many tasks wait
     * already.
     */
    boolean work(ActorAddress resultTo, Supplier<Optional<ToAnyActor>> task);

    /**
     * Sends a request to the store. A {@link ToAnyActor.StoreReply} always comes, unless the actor has stopped by then.
     */
    void toStore(ActorAddress resultTo, long number, Request request);
}
