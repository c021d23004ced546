package dev.plesio.server.core.runtime;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.ToIntFunction;

/** Cuts a collection into messages, since Pekko drops any message over 256 KiB. */
public final class Batches {
    /** One message may hold two batches. */
    private static final int BYTES = 100_000;

    private Batches() {}

    /** No items make no batches. */
    public static <T> List<List<T>> of(Collection<T> items, ToIntFunction<T> bytesOf) {
        List<List<T>> batches = new ArrayList<>(1);
        int bytes = BYTES;
        for (T item : items) {
            int more = bytesOf.applyAsInt(item);
            if (bytes + more > BYTES) {
                batches.add(new ArrayList<>());
                bytes = 0;
            }
            batches.get(batches.size() - 1).add(item);
            bytes += more;
        }
        return batches;
    }

    /** One of the batches, or an empty one if there is none such. */
    public static <T> List<T> at(List<List<T>> batches, int index) {
        return index >= 0 && index < batches.size() ? batches.get(index) : List.of();
    }
}
