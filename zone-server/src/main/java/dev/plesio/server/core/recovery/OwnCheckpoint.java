package dev.plesio.server.core.recovery;

import dev.plesio.server.core.recovery.CheckpointMessage.Checkpoint;
import dev.plesio.server.core.runtime.ActorAddress;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.LongLinkedOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The checkpoint of one run of an actor, as its own node keeps it. So a new holder is sent the bytes without the actor
 * encoding them again. The actor's thread reads only the volatile fields, and the rest is guarded by the {@link
 * CheckpointExchange}.
 */
final class OwnCheckpoint {

    private static final byte[] REMOVED = {};

    /** A message or a write that waits until the holder has this sequence number. */
    private record Output(long sequence, Runnable send) {}

    final ActorAddress actor;

    /** Has the actor take a step. It does not block. */
    Runnable alert = () -> {};

    final Long2ObjectMap<byte[]> records = new Long2ObjectLinkedOpenHashMap<>(0);

    /** The nodes that have an older checkpoint of the actor. They keep it until the holder has this one. */
    final Set<Long> outdatedAt = new LinkedHashSet<>(0);

    long generation;
    long sequence;

    /** What the actor starts from. It is set before {@link #claiming} is cleared. */
    volatile @Nullable Checkpoint found;

    volatile boolean claiming;

    /** Whether output must wait. */
    volatile boolean blocked;

    /** Whether the holder has been sent all records, so that changes are enough. */
    boolean sentInFull;

    boolean written;

    /** Whether the actor has stopped with its node, so that what others have of it must be kept. */
    boolean stopped;

    private final Queue<Output> output = new ArrayDeque<>(0);
    private LongSet unsent = new LongLinkedOpenHashSet(0);
    private long requiredSequence;
    private long storedSequence;

    OwnCheckpoint(ActorAddress actor, long generation) {
        this.actor = actor;
        this.generation = generation;
    }

    /** Takes changed records, of which an empty one is removed. Returns whether any really differs. */
    boolean write(Long2ObjectMap<byte[]> changed) {
        boolean differs = false;
        for (Long2ObjectMap.Entry<byte[]> record : changed.long2ObjectEntrySet()) {
            long key = record.getLongKey();
            byte[] bytes = record.getValue();
            byte[] old = bytes.length == 0 ? records.remove(key) : records.put(key, bytes);
            if (!Arrays.equals(bytes, old == null ? REMOVED : old)) {
                unsent.add(key);
                differs = true;
            }
        }
        sequence += differs ? 1 : 0;
        written = true;
        return differs;
    }

    CheckpointMessage.Update nextUpdate() {
        long[] keys = (sentInFull ? unsent : records.keySet()).toLongArray();
        byte[][] values = new byte[keys.length][];
        Arrays.setAll(values, i -> records.getOrDefault(keys[i], REMOVED));
        CheckpointMessage.Update update = new CheckpointMessage.Update(
                actor, generation, sequence, !sentInFull, new CheckpointMessage.Records(keys, values));
        sentInFull = true;
        unsent = new LongLinkedOpenHashSet(0);
        return update;
    }

    /** From now on, output waits until the holder has all that has been written so far. */
    void require() {
        requiredSequence = sequence;
        blocked = storedSequence < requiredSequence;
    }

    void hold(Runnable send) {
        output.add(new Output(requiredSequence, send));
    }

    boolean isStored() {
        return storedSequence >= sequence;
    }

    int heldCount() {
        return output.size();
    }

    /** Sends the output that has waited for this sequence number. */
    void onStored(long stored) {
        storedSequence = Math.max(storedSequence, stored);
        while (!output.isEmpty() && output.element().sequence <= storedSequence) {
            output.remove().send.run();
        }
        blocked = storedSequence < requiredSequence;
    }

    /** The new holder has nothing yet. */
    void onHolderChanged() {
        sentInFull = false;
        storedSequence = 0;
    }
}
