package dev.plesio.server.core.zone;

import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.replication.Departure;
import dev.plesio.server.core.replication.LoopSubscribers;
import dev.plesio.server.core.replication.StreamPublisher;
import dev.plesio.server.core.replication.Update;
import dev.plesio.server.core.rules.definition.KindRules;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.List;

/**
 * Publishes those of a zone's entities that are seen from beyond {@code view.radius}, to the gateway loops that are too
 * far away to need the rest.
 */
final class FarPublisher extends ZonePart {
    /** Subscribers renew each second, so after a migration they are soon back. */
    private final transient LoopSubscribers subscribers = new LoopSubscribers();

    /** Filled again as the entities are admitted after a migration. */
    private final transient Long2ObjectMap<ToReplica.Entry> entries = new Long2ObjectOpenHashMap<>(0);

    /** Does not migrate: the zone is then a new incarnation, so every subscriber asks for a snapshot. */
    private final transient StreamPublisher<ToReplica.Entry> stream =
            new StreamPublisher<>(incarnation, incarnation, ToReplica.Entry::bytes, ToReplica.Entry::then);

    FarPublisher(ZoneServices services) {
        super(services);
    }

    /** Begins or renews a subscription. */
    void subscribe(ToZone.SubscribeFar request, long nowMs) {
        subscribers.renew(request.node(), request.loop(), nowMs);
        List<Update<ToReplica.Entry>> updates =
                request.needsSnapshot() ? stream.snapshot(entries.values(), List.of()) : List.of(stream.heartbeat());
        updates.forEach(update -> bus.toLoops(request.node(), 1L << request.loop(), new ToLoop.FarUpdate(key, update)));
    }

    void unsubscribe(long node, int loop) {
        if (hasSubscribers()) {
            subscribers.remove(node, loop);
        }
    }

    void changed(ToReplica.Entry entry, KindRules kind) {
        if (kind.viewRadiusM() > world().viewRadiusM()) {
            if (entries.put(entry.id(), entry) == null) {
                stream.cancelDeparture(entry.id());
            }
            stream.changed(entry.id(), entry);
        } else if (!entries.isEmpty() && entries.remove(entry.id()) != null) {
            // Its new kind takes it out of distant views. It departs as in a hand-off, which leaves no tombstone, since
            // the full stream still has it with this epoch.
            stream.changed(entry.id(), entry);
            stream.departed(new Departure(entry.id(), entry.epoch(), true));
        }
    }

    void departed(Departure departure) {
        if (!entries.isEmpty() && entries.remove(departure.id()) != null) {
            stream.departed(departure);
        }
    }

    /** Sends this tick's changes, and returns when the next lease expires. */
    long tick(long nowMs) {
        for (Update<ToReplica.Entry> delta : stream.flush(false)) {
            ToLoop message = new ToLoop.FarUpdate(key, delta);
            subscribers.forEachNode((node, loops) -> bus.toLoops(node, loops, message));
        }
        return subscribers.expire(nowMs);
    }

    boolean hasSubscribers() {
        return !subscribers.isEmpty();
    }

    /** Whether a distant player may be seeing one of the zone's entities. */
    boolean isWatched() {
        return hasSubscribers() && !entries.isEmpty();
    }
}
