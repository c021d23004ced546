package dev.plesio.server.world;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Cuts a collection into messages, since Pekko drops any message over 256 KiB. */
final class Batches {
    private Batches() {}

    /** No items make no batches. */
    static <T> List<List<T>> of(Collection<T> items, int size) {
        List<T> all = List.copyOf(items);
        List<List<T>> batches = new ArrayList<>(1);
        for (int from = 0; from < all.size(); from += size) {
            batches.add(all.size() <= size ? all : List.copyOf(all.subList(from, Math.min(all.size(), from + size))));
        }
        return batches;
    }
}
