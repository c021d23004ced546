package dev.plesio.server.core.runtime;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToChannel;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;

/** The part of the {@link MessageBus} that reaches actors, which is all that a gateway needs. */
public interface ActorBus {
    /** For implementations. Senders use the other methods, which let an actor get only its own kind of message. */
    void send(ActorAddress to, Object message);

    default void to(ActorAddress address, ToAnyActor message) {
        send(address, message);
    }

    default void toZone(ZoneKey zone, ToZone message) {
        send(new ActorAddress.OfZone(zone), message);
    }

    default void toPlayer(long id, ToPlayer message) {
        send(new ActorAddress.OfPlayer(id), message);
    }

    default void toChannel(String name, ToChannel message) {
        send(new ActorAddress.OfChannel(name), message);
    }
}
