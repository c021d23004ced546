package dev.plesio.server.core.zone;

import dev.plesio.protocol.terrain.Patch;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.replication.Departure;
import dev.plesio.server.core.replication.LoopSubscribers;
import dev.plesio.server.core.replication.StreamPublisher;
import dev.plesio.server.core.replication.Update;
import dev.plesio.server.core.zone.handoff.OutgoingHandoffs;
import java.util.Collection;
import java.util.List;

/**
 * Publishes a zone's entities to the gateway loops whose clients can see into it. All loops share one stream, so each
 * delta goes once to each node, however many clients it has.
 */
final class DeltaPublisher extends ZonePart {
    private final LoopSubscribers subscribers;
    private final OutgoingHandoffs handoffs;

    /** Does not migrate: the zone is then a new incarnation, so every subscriber asks for a snapshot. */
    private final transient StreamPublisher<ToReplica.Entry> stream;

    /** Whether the patches have changed since the last delta. The zone sets them again after a migration. */
    private transient boolean patchesChanged;

    DeltaPublisher(LoopSubscribers subscribers, ZoneServices services, OutgoingHandoffs handoffs) {
        super(services);
        this.subscribers = subscribers;
        this.handoffs = handoffs;
        // The first sequence number is arbitrary. The incarnation is a time that needs more than 32 bits, so code that
        // truncates sequence numbers to an int fails at once, and not after years of uptime.
        this.stream = new StreamPublisher<>(incarnation, incarnation, ToReplica.Entry::bytes, ToReplica.Entry::then);
    }

    /** Begins or renews a subscription. */
    void subscribe(ToZone.Subscribe request, Collection<OwnedEntity> entities, long nowMs) {
        subscribers.renew(request.node(), request.loop(), nowMs);
        long loop = 1L << request.loop();
        if (request.needsSnapshot()) {
            List<ToReplica.Entry> entries =
                    entities.stream().map(owned -> owned.entry).toList();
            stream.snapshot(entries, handoffs.departures())
                    .forEach(part -> bus.toLoops(request.node(), loop, new ToReplica(key, part, patches())));
        } else {
            bus.toLoops(request.node(), loop, new ToReplica(key, stream.heartbeat(), null));
        }
    }

    void unsubscribe(long node, int loop) {
        subscribers.remove(node, loop);
    }

    /** After a migration, a heartbeat shows the subscribers the new incarnation at once. */
    void resume(long nowMs) {
        subscribers.renewAll(nowMs);
        broadcast(new ToReplica(key, stream.heartbeat(), null));
    }

    void changed(ToReplica.Entry entry) {
        stream.changed(entry.id(), entry);
    }

    void departed(Departure departure) {
        stream.departed(departure);
    }

    void patchesChanged() {
        patchesChanged = true;
    }

    /** Whether the entity has changed since the last delta. */
    boolean hasUnsent(long id) {
        return stream.hasUnsent(id);
    }

    /** Sends the changes since the last delta. */
    void flush() {
        for (Update<ToReplica.Entry> delta : stream.flush(patchesChanged)) {
            broadcast(new ToReplica(key, delta, patchesChanged ? patches() : null));
            patchesChanged = false;
        }
    }

    /** Sends this tick's changes, and returns when the next lease expires. */
    long tick(long nowMs) {
        flush();
        return subscribers.expire(nowMs);
    }

    boolean hasSubscribers() {
        return !subscribers.isEmpty();
    }

    private List<Patch> patches() {
        return world().terrain().patches();
    }

    private void broadcast(ToReplica message) {
        subscribers.forEachNode((node, loops) -> bus.toLoops(node, loops, message));
    }
}
