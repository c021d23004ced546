package dev.plesio.server.core.replication;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.reliable.ExpiringMap;
import dev.plesio.server.core.runtime.Schedule;
import dev.plesio.server.core.runtime.StateMachine;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.List;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Merges the streams of several zones into one copy of each entity. The two zones of a hand-off report it in either
 * order, so the report with the highest epoch wins, and the entity is never doubled. An entity that has left one zone
 * is held until the next reports it, so it does not disappear in between.
 */
public final class ReplicaTable<R extends Replica> {
    private final boolean keepsTombstones;
    private final ObjLongConsumer<R> onRemoved;
    private final Long2ObjectMap<R> byId = new Long2ObjectOpenHashMap<>();

    /** The epoch that each entity had when it was removed. */
    private final ExpiringMap<Long, Long> tombstones;

    /** The same replicas, with the time at which each expires. It is quicker to run through than a hash table. */
    private final Schedule<R> schedule = new Schedule<>();

    /**
     * @param tombstoneMs for how long late reports of a removed entity are refused; 0 if it may return with its epoch
     * @param onRemoved is given each replica that leaves the table, and the time
     */
    public ReplicaTable(long tombstoneMs, ObjLongConsumer<R> onRemoved) {
        this.keepsTombstones = tombstoneMs > 0;
        this.tombstones = new ExpiringMap<>(tombstoneMs);
        this.onRemoved = onRemoved;
    }

    /** Whether a report with this epoch wins over what is known. If so, update the replica and {@link #put} it. */
    public boolean accepts(long id, long epoch) {
        R known = byId.get(id);
        return known != null ? epoch >= known.epoch : isAboveTombstone(id, epoch);
    }

    /** Records that a zone has reported an entity. The replica is the one that {@link #find} gave, or else new. */
    public void put(R replica, long epoch, ZoneKey source) {
        if (replica.source == null) {
            byId.put(replica.id, replica);
            setExpiry(replica, StateMachine.NEVER);
        }
        replica.epoch = epoch;
        replica.source = source;
    }

    /** Removes an entity, unless it has a higher epoch by now. One that was handed over is held for {@code holdMs}. */
    public void depart(Departure departure, long holdMs, long nowMs) {
        if (keepsTombstones && !departure.handedOver() && isAboveTombstone(departure.id(), departure.epoch() + 1)) {
            tombstones.put(departure.id(), departure.epoch(), nowMs);
        }
        R replica = byId.get(departure.id());
        if (replica == null || replica.epoch > departure.epoch()) {
            return;
        }
        if (!departure.handedOver()) {
            remove(replica, nowMs);
        } else if (replica.source != null) {
            setExpiry(replica, nowMs + holdMs);
        }
    }

    /** Lets all of a zone's entities expire at a time, except those that are reported again before then. */
    public void holdAllFrom(ZoneKey source, long expiryMs) {
        for (R replica : all()) {
            if (replica.isFrom(source)) {
                setExpiry(replica, expiryMs);
            }
        }
    }

    /** Removes the replicas and tombstones that have expired. */
    public void expire(long nowMs) {
        tombstones.expire(nowMs, epoch -> {});
        schedule.forEachDue(nowMs, replica -> remove(replica, nowMs));
    }

    public @Nullable R find(long id) {
        return byId.get(id);
    }

    /** The table's own list, for reading only. */
    public List<R> all() {
        return schedule.items();
    }

    public boolean isEmpty() {
        return byId.isEmpty() && tombstones.isEmpty();
    }

    private boolean isAboveTombstone(long id, long epoch) {
        Long removedEpoch = tombstones.get(id);
        return removedEpoch == null || epoch > removedEpoch;
    }

    /** The replica then has no source, until a zone reports it. */
    private void setExpiry(R replica, long expiryMs) {
        replica.source = null;
        replica.expiryMs = expiryMs;
        schedule.set(replica, expiryMs);
    }

    private void remove(R replica, long nowMs) {
        byId.remove(replica.id);
        schedule.remove(replica);
        onRemoved.accept(replica, nowMs);
    }
}
