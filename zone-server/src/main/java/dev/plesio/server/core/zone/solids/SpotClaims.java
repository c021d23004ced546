package dev.plesio.server.core.zone.solids;

import dev.plesio.protocol.terrain.Box;
import dev.plesio.protocol.terrain.Solid;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.core.rules.solids.Spots;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.ZoneRange;
import dev.plesio.server.core.zone.OwnedEntities;
import dev.plesio.server.core.zone.ZonePart;
import dev.plesio.server.core.zone.ZoneServices;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.ObjLongConsumer;

/**
 * Decides who gets a spot, so that no two solid entities overlap. A {@link ActorMessage.Claim} visits each zone that
 * could own a box in its way, which away from a border is only one. Each refuses it if one of its own solids is there,
 * and otherwise reserves the spot and passes the claim on. The last one grants it.
 *
 * <p>A claim that meets a reservation waits for its outcome, since that builder may turn out unable to pay. All claims
 * visit zones in the same order, so no two wait for each other, and of two that overlap exactly one wins.
 */
final class SpotClaims extends ZonePart {
    /** A claim that has waited this long, for another or for a zone to load, is refused. */
    static final long MAX_WAIT_MS = 10_000;

    /** A transaction that has not reached the store by then is refused, since its reservations are going to end. */
    static final long COMMIT_WITHIN_MS = 20_000;

    static final int MAX_WAITING = 1_024;

    static final class State {
        private final Reservations.State reservations = new Reservations.State();
        private final List<ActorMessage.Claim> waiting = new ArrayList<>(0);
    }

    private final State state;
    private final Reservations reservations;
    private final OwnedEntities entities;
    private final BooleanSupplier hasAllSolids;
    private final ObjLongConsumer<ActorMessage.Claimed> onClaimed;

    /** Whether a waiting claim may now be decided. Each is tried again after a migration. */
    private transient boolean changed = true;

    /**
     * @param hasAllSolids whether none of the zone's solids is only in the store
     * @param onClaimed is given the outcome of the zone's own claims that have no transaction, and the time
     */
    SpotClaims(
            State state,
            ZoneServices services,
            OwnedEntities entities,
            BooleanSupplier hasAllSolids,
            ObjLongConsumer<ActorMessage.Claimed> onClaimed) {
        super(services);
        this.state = state;
        this.reservations = new Reservations(state.reservations);
        this.entities = entities;
        this.hasAllSolids = hasAllSolids;
        this.onClaimed = onClaimed;
    }

    /** The zones that could own a solid that overlaps any of these, row by row. */
    List<ZoneKey> zonesNear(List<Solid> spots) {
        Set<ZoneKey> zones = new TreeSet<>(Comparator.comparingInt(ZoneKey::row).thenComparingInt(ZoneKey::column));
        double reachM = config.game().kinds().solidReachM();
        Vec3 reach = Vec3.of(reachM, reachM);
        for (Solid spot : spots) {
            new ZoneRange(
                            zoneNearest(spot.box().low().minus(reach)),
                            zoneNearest(spot.box().high().plus(reach)))
                    .forEach(zones::add);
        }
        return List.copyOf(zones);
    }

    void receive(ActorMessage.Claim claim, long nowMs) {
        if (hasAllSolids.getAsBoolean() && decide(claim, nowMs)) {
            return;
        }
        if (state.waiting.size() < MAX_WAITING) {
            state.waiting.add(claim);
            changed = true;
        } else {
            conclude(claim, false, nowMs);
        }
    }

    /** Ends an entity's reservation here. Returns the zones that have one too, or none if this zone had none. */
    List<ZoneKey> release(long id) {
        Reservations.Reservation ended = reservations.remove(id);
        changed = true;
        return ended == null ? List.of() : ended.zones();
    }

    /** Decides the waiting claims that can be decided, oldest first. */
    void advance(long nowMs) {
        while (changed && !state.waiting.isEmpty() && hasAllSolids.getAsBoolean()) {
            changed = false;
            state.waiting.removeIf(claim -> decide(claim, nowMs));
        }
    }

    void wake(long nowMs) {
        if (dueMs() <= nowMs) {
            reservations.expire(nowMs);
            List<ActorMessage.Claim> late = state.waiting.stream()
                    .filter(claim -> claim.sinceMs() + MAX_WAIT_MS <= nowMs)
                    .toList();
            state.waiting.removeIf(claim -> claim.sinceMs() + MAX_WAIT_MS <= nowMs);
            late.forEach(claim -> conclude(claim, false, nowMs));
            changed = true;
        }
    }

    long dueMs() {
        long dueMs = reservations.dueMs();
        for (int i = 0; i < state.waiting.size(); i++) {
            dueMs = Math.min(dueMs, state.waiting.get(i).sinceMs() + MAX_WAIT_MS);
        }
        return dueMs;
    }

    /** Returns false if the claim must wait. */
    private boolean decide(ActorMessage.Claim claim, long nowMs) {
        if (claim.spots().stream().anyMatch(spot -> isTaken(spot, claim))) {
            conclude(claim, false, nowMs);
            return true;
        }
        if (claim.spots().stream().anyMatch(spot -> reservations.block(spaceOf(spot), spot.id()))) {
            return false;
        }
        claim.spots().forEach(spot -> reservations.add(spot, claim.zones(), nowMs));
        int next = claim.zones().indexOf(key) + 1;
        if (next < claim.zones().size()) {
            endpoint.send(new Envelope(new ActorAddress.OfZone(claim.zones().get(next)), claim), nowMs);
        } else {
            conclude(claim, true, nowMs);
        }
        return true;
    }

    /** A ghost may be out of date, so only its owner counts it. What the same transaction removes makes room. */
    private boolean isTaken(Solid spot, ActorMessage.Claim claim) {
        Box space = spaceOf(spot);
        ActorMessage.Transact transact = claim.transact();
        return claim.spots().stream().anyMatch(other -> other.id() != spot.id() && space.overlaps(other.box()))
                || world().terrain().solids().in(space).stream()
                        .anyMatch(other -> other.id() != spot.id()
                                && entities.owns(other.id())
                                && (transact == null || !transact.transaction().removes(other.id())));
    }

    /** A refused transaction goes to the store too, which knows whether a run before a crash has committed it. */
    private void conclude(ActorMessage.Claim claim, boolean granted, long nowMs) {
        if (!granted) {
            counters.count(Counters.Event.SPOTS_REFUSED);
        }
        ActorMessage.Transact transact = claim.transact();
        ActorMessage.Claimed claimed =
                new ActorMessage.Claimed(claim.spots().get(0).id(), granted);
        if (transact != null) {
            long untilMs = granted ? claim.sinceMs() + COMMIT_WITHIN_MS : 0;
            StoreTransaction reserved =
                    transact.transaction().after(new StoreTransaction.Reserved(claim.zones(), untilMs));
            endpoint.send(
                    new Envelope(
                            claim.origin(),
                            new ActorMessage.Transact(
                                    reserved,
                                    transact.statePatch(),
                                    transact.npcs(),
                                    transact.replyTo(),
                                    transact.rule())),
                    nowMs);
        } else if (claim.origin().equals(new ActorAddress.OfZone(key))) {
            onClaimed.accept(claimed, nowMs);
        } else {
            endpoint.send(new Envelope(claim.origin(), claimed), nowMs);
        }
    }

    private Box spaceOf(Solid spot) {
        return Spots.spaceOf(spot.box(), world().terrain());
    }

    private ZoneKey zoneNearest(Vec3 position) {
        ZoneKey at = world().grid().zoneAt(position);
        ZoneKey first = world().firstZone();
        ZoneKey last = world().lastZone();
        return key.at(
                Math.max(first.column(), Math.min(last.column(), at.column())),
                Math.max(first.row(), Math.min(last.row(), at.row())));
    }
}
