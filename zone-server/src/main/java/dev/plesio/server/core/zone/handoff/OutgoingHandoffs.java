package dev.plesio.server.core.zone.handoff;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.InstantMotion;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.replication.Departure;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.zone.ZonePart;
import dev.plesio.server.core.zone.ZoneServices;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hands entities to other zones, and remembers those that have left. This is why an entity is not doubled at a border:
 *
 * <ol>
 *   <li>The old zone drops the entity in the same step in which it offers it to the new zone, under a higher epoch. It
 *     repeats the offer until that is acknowledged, and never takes the entity back.
 *   <li>The new zone's {@link IncomingEntities} takes each epoch only once, so a repeated offer adds nothing. The
 *     tombstones kept here extend that to an entity that has already moved on.
 *   <li>A subscriber may hear from the two zones in either order. It keeps the copy with the higher epoch, and holds an
 *     entity that has left one zone until the next reports it.
 * </ol>
 *
 * <p>Only a crash can leave a second copy. The entity's {@link EntityTracker} has that removed.
 */
public final class OutgoingHandoffs extends ZonePart {
    private static final long RETRY_MS = 200;

    /** How long a tombstone is kept: far longer than any message is in flight. */
    private static final long MEMORY_MS = 60_000;

    private static final class Tombstone {
        /** The zone never again admits the entity with this epoch or a lower one. */
        final long epoch;

        /** What the entity's tracker is told if it asks. */
        final ToPlayer report;

        @Nullable
        EntityState unacknowledged;

        long dueMs;

        Tombstone(long epoch, ToPlayer report, @Nullable EntityState unacknowledged, long dueMs) {
            this.epoch = epoch;
            this.report = report;
            this.unacknowledged = unacknowledged;
            this.dueMs = dueMs;
        }

        /** False for a teleport: a subscriber may never hear from the next zone, and so must not hold the entity. */
        boolean hasWalkedOn() {
            return report instanceof ToPlayer.HandedOver handed
                    && !InstantMotion.isInstant(handed.entity().motion());
        }
    }

    public static final class State {
        private final Long2ObjectMap<Tombstone> tombstones = new Long2ObjectOpenHashMap<>();
    }

    private final State state;

    /** No tombstone is due before this. The first tick after a migration sets it again. */
    private transient long dueMs;

    public OutgoingHandoffs(State state, ZoneServices services) {
        super(services);
        this.state = state;
    }

    /**
     * Starts the hand-off of an entity that has crossed the border or teleported. The caller, {@code OwnedEntities},
     * drops the entity at once, and publishes the departure that is returned.
     */
    public Departure handOver(EntityState last, ZoneKey to, long nowMs) {
        EntityState successor = last.handedTo(to, nowMs);
        ToPlayer report = new ToPlayer.HandedOver(successor, last.epoch());
        counters.count(Counters.Event.HANDOFFS);
        put(last.id(), new Tombstone(last.epoch(), report, successor, nowMs + RETRY_MS));
        bus.toZone(to, new ToZone.Admit(successor, key));
        bus.toPlayer(last.id(), report);
        // This zone's subscribers need not wait for an entity that has gone to another world.
        return new Departure(last.id(), last.epoch(), to.world().equals(key.world()));
    }

    public void acknowledge(ToZone.Admitted admitted, long nowMs) {
        Tombstone tombstone = state.tombstones.get(admitted.id());
        if (tombstone != null
                && tombstone.unacknowledged != null
                && tombstone.unacknowledged.epoch() == admitted.epoch()) {
            tombstone.unacknowledged = null;
            tombstone.dueMs = nowMs + MEMORY_MS;
        }
    }

    public void recordRemoval(long id, long epoch, @Nullable EntityState last, long nowMs) {
        put(id, new Tombstone(epoch, new ToPlayer.Gone(key, epoch, last), null, nowMs + MEMORY_MS));
    }

    /** For an entity that is back with a higher epoch, which proves that its hand-off is over. */
    public void forget(long id) {
        state.tombstones.remove(id);
    }

    /** What became of the entity that had this epoch here, or null if none did. */
    public @Nullable ToPlayer fateOf(long id, long epoch) {
        Tombstone tombstone = state.tombstones.get(id);
        return tombstone != null && tombstone.epoch >= epoch ? tombstone.report : null;
    }

    /** Passes a search for an entity on to the zone that it was handed to. */
    public void forward(ToZone.Locate locate) {
        if (locate.hops() > 0 && fateOf(locate.id(), 0) instanceof ToPlayer.HandedOver handed) {
            bus.toZone(handed.entity().zone(), new ToZone.Locate(locate.id(), locate.hops() - 1));
        }
    }

    /** All that are remembered, for a subscriber that may have missed them. */
    public List<Departure> departures() {
        return state.tombstones.long2ObjectEntrySet().stream()
                .map(tombstone -> new Departure(
                        tombstone.getLongKey(),
                        tombstone.getValue().epoch,
                        tombstone.getValue().hasWalkedOn()))
                .toList();
    }

    /** Repeats unacknowledged offers, drops old tombstones, and returns when either is next due. */
    public long tick(long nowMs) {
        if (nowMs < dueMs) {
            return dueMs;
        }
        dueMs = StateMachine.NEVER;
        for (Iterator<Tombstone> all = state.tombstones.values().iterator(); all.hasNext(); ) {
            Tombstone tombstone = all.next();
            if (tombstone.dueMs <= nowMs && tombstone.unacknowledged == null) {
                all.remove();
                continue;
            }
            if (tombstone.dueMs <= nowMs && tombstone.unacknowledged != null) {
                counters.count(Counters.Event.RETRIES);
                bus.toZone(tombstone.unacknowledged.zone(), new ToZone.Admit(tombstone.unacknowledged, key));
                tombstone.dueMs = nowMs + RETRY_MS;
            }
            dueMs = Math.min(dueMs, tombstone.dueMs);
        }
        return dueMs;
    }

    public boolean isEmpty() {
        return state.tombstones.isEmpty();
    }

    private void put(long id, Tombstone tombstone) {
        state.tombstones.put(id, tombstone);
        dueMs = Math.min(dueMs, tombstone.dueMs);
    }
}
