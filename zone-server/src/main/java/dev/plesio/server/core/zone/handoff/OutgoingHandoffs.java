package dev.plesio.server.core.zone.handoff;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.replication.Departure;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.StateMachine;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The avatars that have left a zone. One that was handed over is offered to the neighbour until that acknowledges it,
 * and is never taken back. Each is remembered for a while, so that a late message cannot bring it to life here again
 * and its keeper can be told where it went.
 */
public final class OutgoingHandoffs {
    private static final long RETRY_MS = 200;

    /** Far longer than any message is under way. */
    private static final long MEMORY_MS = 60_000;

    private static final class Tombstone {
        /** No avatar with this epoch or a lower one may live here again. */
        final long epoch;

        final ToPlayer answer;

        @Nullable
        EntityState unacknowledged;

        long dueMs;

        Tombstone(long epoch, ToPlayer answer, @Nullable EntityState unacknowledged, long dueMs) {
            this.epoch = epoch;
            this.answer = answer;
            this.unacknowledged = unacknowledged;
            this.dueMs = dueMs;
        }

        /** After a teleport, a mirror may never hear from the next zone, and must not hold on to the avatar. */
        boolean hasWalkedOn() {
            return answer instanceof ToPlayer.HandedOver handed
                    && handed.entity().motion().walkMs() != 1;
        }
    }

    public static final class State {
        private final Long2ObjectMap<Tombstone> tombstones = new Long2ObjectOpenHashMap<>();
    }

    private final State state;
    private final ZoneKey zone;
    private final MessageBus bus;
    private final Counters counters;

    public OutgoingHandoffs(State state, ZoneKey zone, MessageBus bus, Counters counters) {
        this.state = state;
        this.zone = zone;
        this.bus = bus;
        this.counters = counters;
    }

    public void handOver(EntityState frozen, EntityState successor, long nowMs) {
        Tombstone tombstone = new Tombstone(
                frozen.epoch(), new ToPlayer.HandedOver(successor, frozen.epoch()), successor, nowMs + RETRY_MS);
        state.tombstones.put(frozen.id(), tombstone);
        bus.toZone(successor.zone(), new ToZone.Admit(successor, zone));
        bus.toPlayer(frozen.id(), tombstone.answer);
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

    public void bury(long id, long epoch, @Nullable EntityState last, long nowMs) {
        state.tombstones.put(id, new Tombstone(epoch, new ToPlayer.Gone(zone, epoch, last), null, nowMs + MEMORY_MS));
    }

    /** The avatar is back with a higher epoch, which proves that its hand-off is over. */
    public void forget(long id) {
        state.tombstones.remove(id);
    }

    /** What became of the avatar that had this epoch here, or null if none did. */
    public @Nullable ToPlayer fateOf(long id, long epoch) {
        Tombstone tombstone = state.tombstones.get(id);
        return tombstone != null && tombstone.epoch >= epoch ? tombstone.answer : null;
    }

    /** All that are remembered, for a mirror that may have missed their going. */
    public List<Departure> departures() {
        return state.tombstones.long2ObjectEntrySet().stream()
                .map(tombstone -> new Departure(
                        tombstone.getLongKey(),
                        tombstone.getValue().epoch,
                        tombstone.getValue().hasWalkedOn()))
                .toList();
    }

    /** Retries and forgets what is due, and returns when more will be. */
    public long tick(long nowMs) {
        long nextMs = StateMachine.NEVER;
        for (Iterator<Tombstone> all = state.tombstones.values().iterator(); all.hasNext(); ) {
            Tombstone tombstone = all.next();
            if (tombstone.dueMs <= nowMs && tombstone.unacknowledged == null) {
                all.remove();
                continue;
            }
            if (tombstone.dueMs <= nowMs && tombstone.unacknowledged != null) {
                counters.count(Counters.Event.RETRIES);
                bus.toZone(tombstone.unacknowledged.zone(), new ToZone.Admit(tombstone.unacknowledged, zone));
                tombstone.dueMs = nowMs + RETRY_MS;
            }
            nextMs = Math.min(nextMs, tombstone.dueMs);
        }
        return nextMs;
    }

    public boolean isEmpty() {
        return state.tombstones.isEmpty();
    }
}
