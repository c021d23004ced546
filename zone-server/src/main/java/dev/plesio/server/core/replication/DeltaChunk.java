package dev.plesio.server.core.replication;

import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.runtime.Batches;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.ToIntFunction;

/** As much of a tick's changes and departures as fits one message. */
public record DeltaChunk<T>(List<T> changes, List<ToReplica.Departure> departures) {
    /**
     * An entity's departure must not come before its last change, so departures start in the last instalment that has
     * changes.
     *
     * @param evenIfEmpty whether there is to be one instalment when there is nothing to tell
     */
    public static <T> List<DeltaChunk<T>> of(
            Collection<T> changes,
            ToIntFunction<T> bytesOf,
            List<ToReplica.Departure> departures,
            boolean evenIfEmpty) {
        List<List<T>> changed = Batches.of(changes, bytesOf);
        List<List<ToReplica.Departure>> left = Batches.of(departures, departure -> ToReplica.Departure.BYTES);
        int firstWithDepartures = Math.max(0, changed.size() - 1);
        int count = Math.max(evenIfEmpty ? 1 : 0, Math.max(changed.size(), firstWithDepartures + left.size()));
        List<DeltaChunk<T>> chunks = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            chunks.add(new DeltaChunk<>(Batches.at(changed, i), Batches.at(left, i - firstWithDepartures)));
        }
        return chunks;
    }
}
