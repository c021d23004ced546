package dev.plesio.server.core.recovery;

import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.Session;
import dev.plesio.server.core.worldstate.WorldStateReplica;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * The message bus of a zone or a group. It has the {@link Checkpointer} hold back what a checkpoint must never be older
 * than: the messages of rules, an NPC's hand-off or removal, and writes to the store. Moves, avatars' hand-offs and all
 * that goes to clients pass at once.
 */
public record GatedBus(MessageBus bus, Checkpointer checkpointer, LongSupplier clock) implements MessageBus {

    @Override
    public void send(ActorAddress to, Object message) {
        if (!checkpointer.isGating()) {
            bus.send(to, message);
        } else if (mustWait(message)) {
            checkpointer.collect(() -> bus.send(to, message), false);
        } else {
            if (message instanceof ToAnyActor.Ack ack) {
                checkpointer.noteReceived(to, ack.number(), clock.getAsLong());
            }
            bus.send(to, message);
        }
    }

    @Override
    public void toStore(ActorAddress resultTo, long number, Request request) {
        boolean isRead = request instanceof Request.Open
                || request instanceof Request.ReadInventory
                || request instanceof Request.ReadRecords;
        if (checkpointer.isGating() && !isRead) {
            checkpointer.collect(() -> bus.toStore(resultTo, number, request), true);
        } else {
            bus.toStore(resultTo, number, request);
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

    private static boolean mustWait(Object message) {
        return message instanceof ToAnyActor.Messages
                || (message instanceof ToZone.Admit admit && admit.entity().isNpc())
                || (message instanceof ToZone.NpcReport report && !(report.report() instanceof ToPlayer.Here));
    }
}
