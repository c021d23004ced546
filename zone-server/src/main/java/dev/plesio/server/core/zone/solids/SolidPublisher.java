package dev.plesio.server.core.zone.solids;

import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.v1.Wire.ServerFrame;
import dev.plesio.protocol.wire.SolidCodec;
import dev.plesio.server.core.entity.EncodedState;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.SolidEntry;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.replication.Departure;
import dev.plesio.server.core.replication.LoopSubscribers;
import dev.plesio.server.core.replication.StreamPublisher;
import dev.plesio.server.core.replication.Update;
import dev.plesio.server.core.rules.solids.SolidShape;
import dev.plesio.server.core.zone.ZonePart;
import dev.plesio.server.core.zone.ZoneServices;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.List;

/**
 * Publishes a zone's solid entities to the gateway loops whose clients can see into it. They have a stream of their own,
 * so a lost delta of motions does not cost a snapshot of every wall.
 *
 * <p>It answers nobody while the zone is loading. A gateway that has a snapshot therefore has all the zone's solids, and
 * keeps the old ones while a zone restarts.
 */
public final class SolidPublisher extends ZonePart {
    /** Each renews within a second after a migration, and then finds that it needs a snapshot. */
    private final transient LoopSubscribers subscribers = new LoopSubscribers();

    /** Does not migrate: the zone is then a new incarnation. */
    private final transient StreamPublisher<SolidEntry> stream;

    /** Filled again as the entities are admitted after a migration. */
    private final transient Long2ObjectMap<SolidEntry> entries = new Long2ObjectOpenHashMap<>(0);

    /** The zone sets it at each step. */
    private transient boolean loaded;

    public SolidPublisher(ZoneServices services) {
        super(services);
        this.stream = new StreamPublisher<>(incarnation, incarnation, SolidEntry::bytes, (old, last) -> last);
    }

    /** Begins or renews a subscription. */
    public void subscribe(ToZone.SubscribeSolids request, long nowMs) {
        subscribers.renew(request.node(), request.loop(), nowMs);
        if (loaded) {
            List<Update<SolidEntry>> answer = request.needsSnapshot() ? snapshot() : List.of(stream.heartbeat());
            answer.forEach(
                    part -> bus.toLoops(request.node(), 1L << request.loop(), new ToLoop.SolidUpdate(key, part)));
        }
    }

    public void setLoaded(boolean isLoaded) {
        if (isLoaded && !loaded) {
            stream.reset();
            broadcast(subscribers.isEmpty() ? List.of() : snapshot());
        }
        loaded = isLoaded;
    }

    public void changed(EntityState entity, SolidShape shape, long sinceMs) {
        EncodedState state = entity.gameplay().encodedState();
        Wire.Solid solid = SolidCodec.write(entity.id(), entity.motion())
                .setState(state.publicView())
                .setOpen(shape.isOpen(state.message()))
                .build();
        SolidEntry entry = new SolidEntry(
                entity.id(),
                solid.getPosition().getX(),
                solid.getPosition().getY(),
                ServerFrame.newBuilder().addSolids(solid).build().toByteArray(),
                sinceMs,
                entity.gameplay().sent().events());
        if (entries.put(entry.id(), entry) == null) {
            stream.cancelDeparture(entry.id());
        }
        stream.changed(entry.id(), entry);
    }

    public void departed(Departure departure) {
        entries.remove(departure.id());
        stream.departed(departure);
    }

    /** Whether the entity has changed since the last delta. */
    public boolean hasUnsent(long id) {
        return stream.hasUnsent(id);
    }

    /** Sends this tick's changes. */
    public void tick(long nowMs) {
        subscribers.expire(nowMs);
        List<Update<SolidEntry>> deltas = stream.flush(false);
        if (loaded) {
            broadcast(deltas);
        }
    }

    private List<Update<SolidEntry>> snapshot() {
        return stream.snapshot(entries.values(), List.of());
    }

    private void broadcast(List<Update<SolidEntry>> updates) {
        for (Update<SolidEntry> update : updates) {
            subscribers.forEachNode((node, loops) -> bus.toLoops(node, loops, new ToLoop.SolidUpdate(key, update)));
        }
    }
}
