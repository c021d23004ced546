package dev.plesio.server.core.replication;

import dev.plesio.server.core.runtime.Batches;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.ToIntFunction;

/**
 * The sending end of a replication stream. It collects changes, and turns them into deltas with consecutive sequence
 * numbers. It never sends a delta again: a subscriber that has missed one asks for a snapshot.
 */
public final class StreamPublisher<T> {
    private final long incarnation;
    private final ToIntFunction<T> bytesOf;
    private final BinaryOperator<T> coalesce;
    private final Long2ObjectMap<T> changes = new Long2ObjectLinkedOpenHashMap<>();
    private final List<Departure> departures = new ArrayList<>();
    private long sequence;
    private int snapshots;

    /**
     * @param sequence where to count on from
     * @param coalesce makes one change out of an entity's unsent change and its next
     */
    public StreamPublisher(long incarnation, long sequence, ToIntFunction<T> bytesOf, BinaryOperator<T> coalesce) {
        this.incarnation = incarnation;
        this.sequence = sequence;
        this.bytesOf = bytesOf;
        this.coalesce = coalesce;
    }

    public void changed(long id, T change) {
        changes.merge(id, change, coalesce);
    }

    public boolean hasUnsent(long id) {
        return changes.containsKey(id);
    }

    public void departed(Departure departure) {
        departures.add(departure);
    }

    /** For an entity that is back, with the same epoch, before its departure was sent. */
    public void cancelDeparture(long id) {
        departures.removeIf(departure -> departure.id() == id);
    }

    /** Drops the unsent changes and skips a sequence number, so that no subscriber can go on without a snapshot. */
    public void reset() {
        changes.clear();
        departures.clear();
        sequence++;
    }

    /** Returns the unsent changes as deltas, each small enough for one message. */
    public List<Update<T>> flush(boolean evenIfEmpty) {
        if (changes.isEmpty() && departures.isEmpty() && !evenIfEmpty) {
            return List.of();
        }
        List<Update<T>> deltas = split(Update.Kind.DELTA, changes.values(), departures);
        changes.clear();
        departures.clear();
        return deltas;
    }

    /** Returns a snapshot in one or more parts, each small enough for one message. */
    public List<Update<T>> snapshot(Collection<T> all, List<Departure> remembered) {
        snapshots++;
        return split(Update.Kind.SNAPSHOT, all, remembered);
    }

    public Update<T> heartbeat() {
        return new Update<>(Update.Kind.HEARTBEAT, incarnation, sequence, null, List.of(), List.of());
    }

    /** An entity's departure must not come before its last change, so departures start beside the last changes. */
    private List<Update<T>> split(Update.Kind kind, Collection<T> changed, List<Departure> departed) {
        List<List<T>> changeBatches = Batches.of(changed, bytesOf);
        List<List<Departure>> departureBatches = Batches.of(departed, departure -> Departure.BYTES);
        int lastWithChanges = Math.max(0, changeBatches.size() - 1);
        int count = lastWithChanges + Math.max(1, departureBatches.size());
        List<Update<T>> updates = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            updates.add(new Update<>(
                    kind,
                    incarnation,
                    kind == Update.Kind.DELTA ? ++sequence : sequence,
                    kind == Update.Kind.SNAPSHOT && count > 1 ? new Update.Part(snapshots, i, count) : null,
                    Batches.at(changeBatches, i),
                    Batches.at(departureBatches, i - lastWithChanges)));
        }
        return updates;
    }
}
