package dev.plesio.server.core.zone.solids;

import dev.plesio.protocol.terrain.Box;
import dev.plesio.protocol.terrain.Solid;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.reliable.ExpiringMap;
import dev.plesio.server.core.rules.solids.Spots;
import dev.plesio.server.core.runtime.StateMachine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The spots that one zone has promised to solid entities that have yet to appear. */
final class Reservations {
    /** Ends a reservation whose outcome a crash has lost. It outlasts the time in which its transaction may commit. */
    static final long LIFETIME_MS = 45_000;

    /** @param zones all that reserve the spot */
    record Reservation(Solid spot, List<ZoneKey> zones) {}

    static final class State {
        private final ExpiringMap<Long, Reservation> byId = new ExpiringMap<>(LIFETIME_MS);
    }

    private final State state;

    /** The same by position. It is filled again after a migration. */
    private final transient Spots spots = new Spots();

    /** Set with it. */
    private transient long dueMs = StateMachine.NEVER;

    Reservations(State state) {
        this.state = state;
        state.byId.values().forEach(reservation -> spots.put(reservation.spot));
        dueMs = state.byId.isEmpty() ? StateMachine.NEVER : 0;
    }

    void add(Solid spot, List<ZoneKey> zones, long nowMs) {
        state.byId.put(spot.id(), new Reservation(spot, zones), nowMs);
        spots.put(spot);
        dueMs = Math.min(dueMs, nowMs + LIFETIME_MS);
    }

    /** Returns the reservation, if there was one. */
    @Nullable
    Reservation remove(long id) {
        Reservation old = state.byId.get(id);
        state.byId.remove(id);
        spots.remove(id);
        dueMs = state.byId.isEmpty() ? StateMachine.NEVER : dueMs;
        return old;
    }

    /** Whether any of a space is reserved for another entity. */
    boolean block(Box space, long self) {
        return spots.solids().in(space).stream().anyMatch(other -> other.id() != self);
    }

    void expire(long nowMs) {
        dueMs = state.byId.expire(nowMs, reservation -> spots.remove(reservation.spot.id()));
    }

    long dueMs() {
        return dueMs;
    }
}
