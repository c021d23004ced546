package dev.plesio.server.world;

import dev.plesio.server.mail.Batches;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.ToIntFunction;

/** As much of a tick's changes and departures as fits one message. */
record Instalment<T>(List<T> changes, List<ToMirror.Departure> departures) {
    /**
     * An entity's departure must not come before its last change, so departures start in the last instalment that has
     * changes.
     *
     * @param evenIfEmpty whether there is to be one instalment when there is nothing to tell
     */
    static <T> List<Instalment<T>> of(
            Collection<T> changes, ToIntFunction<T> bytesOf, List<ToMirror.Departure> departures, boolean evenIfEmpty) {
        List<List<T>> changed = Batches.of(changes, bytesOf);
        List<List<ToMirror.Departure>> left = Batches.of(departures, departure -> ToMirror.Departure.BYTES);
        int firstWithDepartures = Math.max(0, changed.size() - 1);
        int count = Math.max(evenIfEmpty ? 1 : 0, Math.max(changed.size(), firstWithDepartures + left.size()));
        List<Instalment<T>> instalments = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            instalments.add(new Instalment<>(Batches.at(changed, i), Batches.at(left, i - firstWithDepartures)));
        }
        return instalments;
    }
}
