package dev.plesio.server.core.recovery;

import dev.plesio.server.core.recovery.CheckpointMessage.Checkpoint;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.StateMachine;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The checkpoints that this node keeps for successors, as bytes: those that other nodes send it, and the last ones of
 * its own actors that have left. One whose actor runs nowhere is an <em>orphan</em>. Its actor is started, so that a
 * group's timers or a zone's NPCs go on even if nobody sends them a message.
 */
final class HeldCheckpoints {

    /** How long an orphan is kept. After that, its actor may have started without it. */
    static final long ORPHAN_MS = 20_000;

    private static final long START_EVERY_MS = 200;

    /** So that the starts of a node's many groups do not overflow Pekko's queues. */
    private static final int MAX_STARTS_AT_ONCE = 1_000;

    /** What the node of an actor that has left must do once its last checkpoint is no longer kept. */
    interface Departure {

        /** It is told whether a successor has taken over. */
        void end(boolean succeeded);
    }

    private static final class Held {
        long generation;
        long sequence;
        Long2ObjectMap<byte[]> records = new Long2ObjectLinkedOpenHashMap<>(0);

        /** The node that runs the actor, or has claimed it. */
        long node;

        byte @Nullable [] state;

        @Nullable
        Departure departure;

        long expiryMs;
    }

    private final Counters counters;
    private final Map<ActorAddress, Held> byActor = new LinkedHashMap<>();

    /** In the order of their next starts. */
    private final Map<ActorAddress, Held> orphans = new LinkedHashMap<>();

    private long startMs = StateMachine.NEVER;
    private int departures;

    HeldCheckpoints(Counters counters) {
        this.counters = counters;
    }

    boolean has(ActorAddress actor) {
        return byActor.containsKey(actor);
    }

    /** Whether an actor has left this node, and its successor has yet to take over. */
    boolean hasDepartures() {
        return departures > 0;
    }

    void update(long node, CheckpointMessage.Update update) {
        Held held = byActor.get(update.actor());
        if (update.full() && (held == null || held.generation <= update.generation())) {
            held = replace(update.actor(), update.generation());
            held.node = node;
        }
        if (held != null && held.generation == update.generation()) {
            held.sequence = update.sequence();
            long[] keys = update.records().keys();
            for (int i = 0; i < keys.length; i++) {
                byte[] value = update.records().values()[i];
                if (value.length == 0) {
                    held.records.remove(keys[i]);
                } else {
                    held.records.put(keys[i], value);
                }
            }
        }
    }

    /** Keeps the last checkpoint of one of this node's actors. */
    void keepLast(OwnCheckpoint own, byte[] state, Departure departure, long nowMs) {
        Held held = replace(own.actor, own.generation);
        held.sequence = own.sequence + 1;
        held.records = own.records;
        held.state = state;
        held.departure = departure;
        departures++;
        orphan(own.actor, held, nowMs);
        startMs = Math.min(startMs, nowMs + START_EVERY_MS);
    }

    /**
     * Gives a successor what there is. A whole state is given once only, since it is exact only until a successor has
     * run. The records stay, in case that one crashes before its own first checkpoint.
     */
    @Nullable
    Checkpoint claim(ActorAddress actor, long node) {
        Held held = byActor.get(actor);
        if (held == null) {
            return null;
        }
        byte[] state = held.state;
        held.state = null;
        held.node = node;
        orphans.remove(actor);
        byte[][] records = state == null ? held.records.values().toArray(byte[][]::new) : new byte[0][];
        return new Checkpoint(held.generation, held.sequence, state, records);
    }

    void drop(CheckpointMessage.Drop drop) {
        Held held = byActor.get(drop.actor());
        if (held != null && held.generation <= drop.generation()) {
            remove(drop.actor(), true);
        }
    }

    /** Makes orphans of the checkpoints whose actors ran on nodes that have gone. */
    void onNodesGone(LongPredicate isGone, long nowMs) {
        byActor.forEach((actor, held) -> {
            if (!orphans.containsKey(actor) && isGone.test(held.node)) {
                orphan(actor, held, nowMs);
                startMs = nowMs;
            }
        });
    }

    /** Starts the orphans' actors, again and again, and returns when it next will. */
    long startOrphans(Consumer<ActorAddress> start, long nowMs) {
        if (startMs <= nowMs) {
            startMs = nowMs + START_EVERY_MS;
            for (int left = Math.min(orphans.size(), MAX_STARTS_AT_ONCE); left > 0 && !orphans.isEmpty(); left--) {
                ActorAddress actor = orphans.keySet().iterator().next();
                Held held = orphans.remove(actor);
                if (held == null || held.expiryMs <= nowMs) {
                    remove(actor, false);
                } else {
                    orphans.put(actor, held);
                    start.accept(actor);
                }
            }
        }
        startMs = orphans.isEmpty() ? StateMachine.NEVER : startMs;
        return startMs;
    }

    /** Gives up on the successors that have yet to take over. */
    void abandonDepartures() {
        List<ActorAddress> left = new ArrayList<>();
        byActor.forEach((actor, held) -> {
            if (held.departure != null) {
                left.add(actor);
            }
        });
        left.forEach(actor -> remove(actor, false));
    }

    boolean isEmpty() {
        return byActor.isEmpty();
    }

    private void orphan(ActorAddress actor, Held held, long nowMs) {
        held.expiryMs = nowMs + ORPHAN_MS;
        orphans.put(actor, held);
    }

    private Held replace(ActorAddress actor, long generation) {
        remove(actor, true);
        Held held = new Held();
        held.generation = generation;
        byActor.put(actor, held);
        return held;
    }

    private void remove(ActorAddress actor, boolean succeeded) {
        orphans.remove(actor);
        Held held = byActor.remove(actor);
        if (held != null && held.departure != null) {
            departures--;
            if (held.state != null) {
                counters.count(Counters.Event.BROKEN_MOVES);
            }
            held.departure.end(succeeded);
        }
    }
}
