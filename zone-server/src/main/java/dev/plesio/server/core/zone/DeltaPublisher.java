package dev.plesio.server.core.zone;

import dev.plesio.protocol.terrain.Patch;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.replication.Departure;
import dev.plesio.server.core.replication.LeaseTable;
import dev.plesio.server.core.replication.LoopSubscribers;
import dev.plesio.server.core.replication.StreamPublisher;
import dev.plesio.server.core.replication.Update;
import java.util.List;
import java.util.function.Supplier;

/**
 * Publishes a zone's entities to the gateway loops whose clients can see into it. All loops share one stream, so each
 * delta goes once to each node, however many clients it has.
 */
final class DeltaPublisher extends ZonePart {
    static final class State {
        private final LoopSubscribers subscribers = new LoopSubscribers();
    }

    private final State state;

    /** Does not migrate: the zone is then a new incarnation, so every subscriber asks for a snapshot. */
    private final transient StreamPublisher<ToReplica.Entry> stream;

    /** The zone sets these again after a migration. */
    private transient List<Patch> patches = List.of();

    /** Whether the patches have changed since the last delta. {@link #setPatches} sets it again after a migration. */
    private transient boolean patchesChanged;

    DeltaPublisher(State state, ZoneServices services) {
        super(services);
        this.state = state;
        // The first sequence number is arbitrary. The incarnation is a time that needs more than 32 bits, so code that
        // truncates sequence numbers to an int fails at once, and not after years of uptime.
        this.stream = new StreamPublisher<>(incarnation, incarnation, ToReplica.Entry::bytes, ToReplica.Entry::then);
    }

    /** Begins or renews a subscription, and returns when its lease expires. */
    long subscribe(
            ToZone.Subscribe request,
            Supplier<List<ToReplica.Entry>> entities,
            Supplier<List<Departure>> departures,
            long nowMs) {
        state.subscribers.renew(request.node(), request.loop(), nowMs);
        long loop = 1L << request.loop();
        if (request.needsSnapshot()) {
            stream.snapshot(entities.get(), departures.get())
                    .forEach(part -> bus.toLoops(request.node(), loop, new ToReplica(key, part, patches)));
        } else {
            bus.toLoops(request.node(), loop, new ToReplica(key, stream.heartbeat(), null));
        }
        return nowMs + LeaseTable.LEASE_MS;
    }

    void unsubscribe(ToZone.Unsubscribe request) {
        state.subscribers.remove(request.node(), request.loop());
    }

    /** After a migration, a heartbeat shows the subscribers the new incarnation at once. */
    void resume(long nowMs) {
        state.subscribers.renewAll(nowMs);
        broadcast(new ToReplica(key, stream.heartbeat(), null));
    }

    void changed(ToReplica.Entry entry) {
        stream.changed(entry.id(), entry);
    }

    void departed(Departure departure) {
        stream.departed(departure);
    }

    void setPatches(List<Patch> near) {
        patchesChanged |= !near.equals(patches);
        patches = near;
    }

    /** Sends the changes since the last delta. */
    void flush() {
        for (Update<ToReplica.Entry> delta : stream.flush(patchesChanged)) {
            broadcast(new ToReplica(key, delta, patchesChanged ? patches : null));
            patchesChanged = false;
        }
    }

    /** Sends this tick's changes, and returns when the next lease expires. */
    long tick(long nowMs) {
        flush();
        return state.subscribers.expire(nowMs);
    }

    boolean hasSubscribers() {
        return !state.subscribers.isEmpty();
    }

    private void broadcast(ToReplica message) {
        state.subscribers.forEachNode((node, loops) -> bus.toLoops(node, loops, message));
    }
}
