package dev.plesio.server.world;

import dev.plesio.protocol.terrain.ZoneKey;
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
final class Departed {
    private static final long RETRY_MS = 200;

    /** Far longer than any message is under way. */
    private static final long MEMORY_MS = 60_000;

    private static final class Trace {
        /** No avatar with this epoch or a lower one may live here again. */
        final long epoch;

        final ToPlayer answer;

        @Nullable
        Avatar unacknowledged;

        long dueMs;

        Trace(long epoch, ToPlayer answer, @Nullable Avatar unacknowledged, long dueMs) {
            this.epoch = epoch;
            this.answer = answer;
            this.unacknowledged = unacknowledged;
            this.dueMs = dueMs;
        }

        /** After a teleport, a mirror may never hear from the next zone, and must not hold on to the avatar. */
        boolean hasWalkedOn() {
            return answer instanceof ToPlayer.HandedOver handed
                    && handed.avatar().motion().walkMs() != 1;
        }
    }

    record Bag(
            long id, long epoch, ToPlayer answer, @Nullable Avatar unacknowledged, long dueMs) {}

    private final ZoneKey zone;
    private final Post post;
    private final Counters counters;
    private final Long2ObjectMap<Trace> traces = new Long2ObjectOpenHashMap<>();

    Departed(ZoneKey zone, Post post, Counters counters) {
        this.zone = zone;
        this.post = post;
        this.counters = counters;
    }

    void handOver(Avatar frozen, Avatar successor, long nowMs) {
        Trace trace = new Trace(
                frozen.epoch(), new ToPlayer.HandedOver(successor, frozen.epoch()), successor, nowMs + RETRY_MS);
        traces.put(frozen.id(), trace);
        post.toZone(successor.zone(), new ToZone.Admit(successor, zone));
        post.toPlayer(frozen.id(), trace.answer);
    }

    void acknowledge(ToZone.Admitted admitted, long nowMs) {
        Trace trace = traces.get(admitted.id());
        if (trace != null && trace.unacknowledged != null && trace.unacknowledged.epoch() == admitted.epoch()) {
            trace.unacknowledged = null;
            trace.dueMs = nowMs + MEMORY_MS;
        }
    }

    void bury(long id, long epoch, @Nullable Avatar last, long nowMs) {
        traces.put(id, new Trace(epoch, new ToPlayer.Gone(zone, epoch, last), null, nowMs + MEMORY_MS));
    }

    /** The avatar is back with a higher epoch, which proves that its hand-off is over. */
    void forget(long id) {
        traces.remove(id);
    }

    /** What became of the avatar that had this epoch here, or null if none did. */
    @Nullable
    ToPlayer fateOf(long id, long epoch) {
        Trace trace = traces.get(id);
        return trace != null && trace.epoch >= epoch ? trace.answer : null;
    }

    /** All that are remembered, for a mirror that may have missed their going. */
    List<ToMirror.Departure> departures() {
        return traces.long2ObjectEntrySet().stream()
                .map(trace -> new ToMirror.Departure(
                        trace.getLongKey(),
                        trace.getValue().epoch,
                        trace.getValue().hasWalkedOn()))
                .toList();
    }

    /** Retries and forgets what is due, and returns when more will be. */
    long tick(long nowMs) {
        long nextMs = Machine.NEVER;
        for (Iterator<Trace> all = traces.values().iterator(); all.hasNext(); ) {
            Trace trace = all.next();
            if (trace.dueMs <= nowMs && trace.unacknowledged == null) {
                all.remove();
                continue;
            }
            if (trace.dueMs <= nowMs && trace.unacknowledged != null) {
                counters.count(Counters.Event.RETRIES);
                post.toZone(trace.unacknowledged.zone(), new ToZone.Admit(trace.unacknowledged, zone));
                trace.dueMs = nowMs + RETRY_MS;
            }
            nextMs = Math.min(nextMs, trace.dueMs);
        }
        return nextMs;
    }

    boolean isEmpty() {
        return traces.isEmpty();
    }

    List<Bag> pack() {
        return traces.long2ObjectEntrySet().stream()
                .map(entry -> {
                    Trace trace = entry.getValue();
                    return new Bag(entry.getLongKey(), trace.epoch, trace.answer, trace.unacknowledged, trace.dueMs);
                })
                .toList();
    }

    void unpack(List<Bag> bags) {
        bags.forEach(bag -> traces.put(bag.id, new Trace(bag.epoch, bag.answer, bag.unacknowledged, bag.dueMs)));
    }
}
