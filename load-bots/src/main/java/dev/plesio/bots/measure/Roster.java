package dev.plesio.bots.measure;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The truth about every bot of a run, by its index and by the id that the server gave it. Safe for any thread. */
public final class Roster {
    private final Truth[] byIndex;
    private final Map<Long, Truth> byId = new ConcurrentHashMap<>();
    private final AtomicInteger identified = new AtomicInteger();

    public Roster(int count, IntPredicate cheats) {
        byIndex = IntStream.range(0, count)
                .mapToObj(index -> new Truth(index, cheats.test(index)))
                .toArray(Truth[]::new);
    }

    public Truth get(int index) {
        return byIndex[index];
    }

    public void identify(Truth truth, long entityId) {
        truth.entityId = entityId;
        byId.put(entityId, truth);
        identified.incrementAndGet();
    }

    /** While this stays the same, an entity that was not found is still no bot. */
    int identified() {
        return identified.get();
    }

    int size() {
        return byIndex.length;
    }

    @Nullable
    Truth find(long entityId) {
        return byId.get(entityId);
    }
}
