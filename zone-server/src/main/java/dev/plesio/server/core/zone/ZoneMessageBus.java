package dev.plesio.server.core.zone;

import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.rules.runtime.ZoneEnvironment;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.Session;
import dev.plesio.server.core.worldstate.WorldStateReplica;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Supplier;

/**
 * The message bus as one zone uses it. A report on an NPC goes to the zone that tracks it, as one on an avatar goes to
 * its Player actor. What the zone sends to itself goes into a queue, so most messages between NPCs need no mailbox.
 */
record ZoneMessageBus(Queue<ToZone> toSelf, ZoneEnvironment environment, MessageBus bus) implements MessageBus {

    @Override
    public void send(ActorAddress to, Object message) {
        if (to instanceof ActorAddress.OfZone of && of.zone().equals(environment.key())) {
            toSelf.add((ToZone) message);
        } else if (to instanceof ActorAddress.OfPlayer of && NpcIds.isNpc(of.id())) {
            toZone(environment.trackerOf(of.id()), new ToZone.NpcReport(of.id(), (ToPlayer) message));
        } else {
            bus.send(to, message);
        }
    }

    @Override
    public WorldStateReplica worldStates() {
        return bus.worldStates();
    }

    @Override
    public void toConnection(Session session, ToConnection message) {
        bus.toConnection(session, message);
    }

    @Override
    public void toLoops(long node, long loops, ToLoop message) {
        bus.toLoops(node, loops, message);
    }

    @Override
    public boolean work(ActorAddress resultTo, Supplier<Optional<ToAnyActor>> task) {
        return bus.work(resultTo, task);
    }

    @Override
    public void toStore(ActorAddress resultTo, long number, Request request) {
        bus.toStore(resultTo, number, request);
    }
}
