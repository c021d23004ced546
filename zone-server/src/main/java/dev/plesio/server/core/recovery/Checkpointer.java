package dev.plesio.server.core.recovery;

import dev.plesio.server.core.recovery.CheckpointMessage.Checkpoint;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.StateMachine;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes one actor's checkpoints, on that actor's thread. The records that have changed are written once a second.
 *
 * <p>Some output must not be seen before the state that caused it is safe, or a crash would bring back a coin that
 * has been picked up and paid for. The actor's {@link GatedBus} collects that output. At the end of the step the
 * critical changes are written at once, and the output follows when the holder has them. This is known as output commit.
 */
public final class Checkpointer {

    /** Checkpoints fall on multiples of this in world time, so that those of many actors share a packet. */
    static final long INTERVAL_MS = 1_000;

    private static final byte[] REMOVED = {};

    private record Output(Runnable send, boolean isWrite) {}

    private final CheckpointExchange exchange;
    private final OwnCheckpoint own;
    private final List<Output> output = new ArrayList<>(0);
    private @Nullable Source source;
    private long dueMs = StateMachine.NEVER;

    /** Whether every record is to be written, as none has been since the holder appeared. */
    private boolean needsAll;

    private record Source(Recoverable actor, ChangedRecords changes, ReceivedMessages received) {}

    public Checkpointer(CheckpointExchange exchange, ActorAddress actor, long nowMs) {
        this.exchange = exchange;
        this.own = new OwnCheckpoint(actor, nowMs);
    }

    /**
     * Begins to look for a predecessor's checkpoint.
     *
     * @param streamed whether the actor will be {@linkplain #follow followed}. Any other has only a last checkpoint.
     * @param mayHaveCheckpoint whether another node may have one
     * @param alert has the actor take a step. Any thread may call it.
     */
    public void open(boolean streamed, boolean mayHaveCheckpoint, Runnable alert) {
        exchange.open(own, streamed, mayHaveCheckpoint, alert);
    }

    /** Whether the actor must wait before it starts. */
    public boolean isClaiming() {
        return own.claiming;
    }

    /** The whole state that a predecessor has left in a planned move, if one has. */
    public @Nullable Object foundState() {
        Checkpoint found = own.found;
        return found == null || found.state() == null ? null : exchange.codec().decode(found.state());
    }

    /** The records that a crashed predecessor has left, if any. */
    public List<Object> foundRecords() {
        Checkpoint found = own.found;
        List<Object> records = new ArrayList<>();
        for (int i = 0; found != null && i < found.records().length; i++) {
            records.add(exchange.codec().decode(found.records()[i]));
        }
        return records;
    }

    /** From now on this actor's records are written, or with null none are. What was found is forgotten. */
    public void follow(@Nullable Recoverable actor) {
        own.found = null;
        if (actor != null) {
            source = new Source(actor, actor.changes(), new ReceivedMessages(actor.changes()));
            followHolder(source);
        }
    }

    /** When to call {@link #endStep}, even without a step. */
    public long dueMs() {
        if (source == null) {
            return StateMachine.NEVER;
        }
        boolean isLate = !output.isEmpty()
                || source.changes.isTracking() != exchange.hasHolder()
                || (dueMs == StateMachine.NEVER && !source.changes.isEmpty());
        return isLate ? 0 : dueMs;
    }

    /** Writes a checkpoint if one is due or the step's output needs one, and passes that output on. */
    public void endStep(long nowMs) {
        if (source == null) {
            return;
        }
        followHolder(source);
        if (needsAll && !source.changes.isTracking()) {
            // Nothing that is written could be kept up to date.
            needsAll = false;
            exchange.write(own, removalOfAll(), false);
        }
        if (dueMs == StateMachine.NEVER && (needsAll || !source.changes.isEmpty())) {
            dueMs = own.written ? nowMs - Math.floorMod(nowMs, INTERVAL_MS) + INTERVAL_MS : nowMs + 1;
        }
        if (dueMs <= nowMs || !output.isEmpty()) {
            write(source, dueMs <= nowMs || needsAll || output.stream().anyMatch(Output::isWrite));
        }
    }

    /**
     * Leaves the actor's whole state for its successor.
     *
     * @param unclaimed runs if none takes over, on any thread
     */
    public void leave(Object state, Runnable unclaimed) {
        if (source != null) {
            write(source, true);
            source = null;
        }
        exchange.leave(own, exchange.codec().encode(state), unclaimed);
    }

    /** The actor has ended or failed, and its successor is to start empty. */
    public void discard() {
        source = null;
        exchange.end(own);
        output.forEach(waiting -> waiting.send.run());
        output.clear();
    }

    /** The actor stops with its node. A successor can take its latest checkpoint, as after a crash. */
    public void stop() {
        source = null;
        exchange.forget(own);
    }

    /** Whether output is collected. If not, it is sent at once. */
    boolean isGating() {
        return source != null && source.changes.isTracking();
    }

    /** @param isWrite whether it changes the store, which must then not get ahead of any record */
    void collect(Runnable send, boolean isWrite) {
        output.add(new Output(send, isWrite));
    }

    void noteReceived(ActorAddress sender, long number, long nowMs) {
        if (source != null) {
            source.received.note(new ReceivedMessages.Last(sender, number), nowMs);
        }
    }

    private void followHolder(Source followed) {
        if (followed.changes.isTracking() != exchange.hasHolder() || (!own.written && !needsAll)) {
            followed.changes.setTracking(exchange.hasHolder());
            needsAll = true;
        }
    }

    private Long2ObjectMap<byte[]> removalOfAll() {
        Long2ObjectMap<byte[]> changed = new Long2ObjectLinkedOpenHashMap<>(0);
        // Only this thread changes the records.
        own.records.keySet().forEach((long key) -> changed.put(key, REMOVED));
        return changed;
    }

    private void write(Source followed, boolean alsoMinor) {
        Long2ObjectMap<byte[]> changed = needsAll ? removalOfAll() : new Long2ObjectLinkedOpenHashMap<>(0);
        LongConsumer encode = key -> {
            Object record = ReceivedMessages.isKey(key) ? followed.received.record(key) : followed.actor.record(key);
            changed.put(key, record == null ? REMOVED : exchange.codec().encode(record));
        };
        boolean isCritical = needsAll || followed.changes.hasCritical();
        if (needsAll) {
            followed.actor.forEachKey(encode);
            followed.changes.drainAll(key -> {
                if (!changed.containsKey(key)) {
                    encode.accept(key);
                }
            });
        } else if (alsoMinor) {
            followed.changes.drainAll(encode);
        } else {
            followed.changes.drainCritical(encode);
        }
        if (needsAll || !changed.isEmpty()) {
            exchange.write(own, changed, isCritical || !output.isEmpty());
        }
        needsAll = false;
        dueMs = alsoMinor ? StateMachine.NEVER : dueMs;
        for (Output waiting : output) {
            if (own.blocked) {
                exchange.release(own, waiting.send, !waiting.isWrite);
            } else {
                waiting.send.run();
            }
        }
        output.clear();
    }
}
