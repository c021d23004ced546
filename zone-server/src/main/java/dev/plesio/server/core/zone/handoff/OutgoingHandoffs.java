package dev.plesio.server.core.zone.handoff;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.InstantMotion;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.reliable.ExpiringMap;
import dev.plesio.server.core.replication.Departure;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.zone.ZonePart;
import dev.plesio.server.core.zone.ZoneServices;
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

    /**
     * @param departure its epoch is the highest with which the zone never again admits the entity
     * @param report what the entity's tracker is told if it asks
     */
    private record Tombstone(Departure departure, ToPlayer report) {}

    public static final class State {
        private final ExpiringMap<Long, Tombstone> tombstones = new ExpiringMap<>(MEMORY_MS);

        /** The unacknowledged offers. One that expires is made again. */
        private final ExpiringMap<Long, ToPlayer.HandedOver> offers = new ExpiringMap<>(RETRY_MS);
    }

    private final State state;

    public OutgoingHandoffs(State state, ZoneServices services) {
        super(services);
        this.state = state;
    }

    /**
     * Starts the hand-off of an entity that has crossed the border or teleported. The caller, {@code OwnedEntities},
     * drops the entity at once, and publishes the departure that is returned.
     */
    public Departure handOver(EntityState last, ZoneKey to, long nowMs) {
        ToPlayer.HandedOver report = new ToPlayer.HandedOver(last.handedTo(to, nowMs), last.epoch());
        counters.count(Counters.Event.HANDOFFS);
        offer(report, nowMs);
        bus.toPlayer(last.id(), report);
        // This zone's subscribers need not wait for an entity that has gone to another world.
        return new Departure(last.id(), last.epoch(), to.world().equals(key.world()));
    }

    public void acknowledge(ToZone.Admitted admitted) {
        ToPlayer.HandedOver offered = state.offers.get(admitted.id());
        if (offered != null && offered.entity().epoch() == admitted.epoch()) {
            state.offers.remove(admitted.id());
        }
    }

    /** Returns the departure to publish. */
    public Departure recordRemoval(long id, long epoch, @Nullable EntityState last, long nowMs) {
        Departure removal = new Departure(id, epoch, false);
        state.offers.remove(id);
        state.tombstones.put(id, new Tombstone(removal, new ToPlayer.Gone(key, epoch, last)), nowMs);
        return removal;
    }

    /** For an entity that is back with a higher epoch, which proves that its hand-off is over. */
    public void forget(long id) {
        state.offers.remove(id);
        state.tombstones.remove(id);
    }

    /** What became of the entity that had this epoch here, or null if none did. */
    public @Nullable ToPlayer fateOf(long id, long epoch) {
        Tombstone tombstone = state.tombstones.get(id);
        return tombstone != null && tombstone.departure.epoch() >= epoch ? tombstone.report : null;
    }

    /** Passes a search for an entity on to the zone that it was handed to, or else ends it. */
    public void forward(ToZone.Locate locate) {
        ZoneKey asked = locate.asked();
        if (!(fateOf(locate.id(), 0) instanceof ToPlayer.HandedOver handed)) {
            if (asked != null) {
                bus.toPlayer(locate.id(), new ToPlayer.NotLocated(asked));
            }
        } else if (locate.hops() > 0) {
            // A zone that has missed the offer must not answer that the entity is nowhere.
            boolean arrived = state.offers.get(locate.id()) == null;
            bus.toZone(
                    handed.entity().zone(), new ToZone.Locate(locate.id(), locate.hops() - 1, arrived ? asked : null));
        }
    }

    /** The entities whose next zones have yet to acknowledge them. */
    public List<EntityState> offered() {
        return state.offers.values().stream().map(ToPlayer.HandedOver::entity).toList();
    }

    /** All that are remembered, for a subscriber that may have missed them. */
    public List<Departure> departures() {
        return state.tombstones.values().stream().map(Tombstone::departure).toList();
    }

    /** Repeats unacknowledged offers, drops old tombstones, and returns when either is next due. */
    public long tick(long nowMs) {
        long retryMs = state.offers.expire(nowMs, unacknowledged -> {
            counters.count(Counters.Event.RETRIES);
            offer(unacknowledged, nowMs);
        });
        return Math.min(retryMs, state.tombstones.expire(nowMs, old -> {
            if (NpcIds.isNpc(old.departure.id())) {
                changes.minor(old.departure.id());
            }
        }));
    }

    /** Remembers an NPC's fate again after a crash. If the next zone has missed the offer, the tracker repeats it. */
    public void recover(long id, ToPlayer.Report fate, long nowMs) {
        long epoch = fate instanceof ToPlayer.HandedOver handed ? handed.formerEpoch() : ((ToPlayer.Gone) fate).epoch();
        state.tombstones.put(id, new Tombstone(new Departure(id, epoch, false), fate), nowMs);
    }

    public boolean isEmpty() {
        return state.tombstones.isEmpty();
    }

    /** Each repeat renews the tombstone, which so outlasts the offer. */
    private void offer(ToPlayer.HandedOver report, long nowMs) {
        EntityState successor = report.entity();
        // After a teleport, a subscriber may never hear from the next zone, and so must not hold the entity.
        boolean walkedOn = !InstantMotion.isInstant(successor.motion());
        Departure departure = new Departure(successor.id(), report.formerEpoch(), walkedOn);
        state.tombstones.put(successor.id(), new Tombstone(departure, report), nowMs);
        state.offers.put(successor.id(), report, nowMs);
        bus.toZone(successor.zone(), new ToZone.Admit(successor, key));
    }
}
