package dev.plesio.bots.measure;

import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The ground truth of every bot in a run, by its index and by its entity id. Thread-safe. */
public final class GroundTruths {
    private final GroundTruth[] byIndex;
    private final GroundTruth[] byRank;
    private final AtomicInteger honest = new AtomicInteger();
    private final Map<Long, GroundTruth> byId = new ConcurrentHashMap<>();
    private final AtomicInteger identified = new AtomicInteger();

    public GroundTruths(int count, IntPredicate cheats) {
        byIndex = IntStream.range(0, count)
                .mapToObj(index -> new GroundTruth(index, cheats.test(index)))
                .toArray(GroundTruth[]::new);
        byRank = new GroundTruth[count];
    }

    public GroundTruth get(int index) {
        return byIndex[index];
    }

    /** Records a bot's entity id. Call it again after a resume or a login, which may start another character. */
    public synchronized void identify(GroundTruth truth, long entityId) {
        if (truth.entityId != entityId) {
            byId.remove(truth.entityId, truth);
        }
        truth.entityId = entityId;
        byId.put(entityId, truth);
        identified.incrementAndGet();
        if (!truth.cheats && truth.rank < 0) {
            truth.rank = honest.get();
            byRank[truth.rank] = truth;
            honest.incrementAndGet();
        }
    }

    /** The ids of the honest bots that have entered by now, without this one of them. Nothing is copied. */
    public List<Long> honestIdsBut(int index) {
        int own = byIndex[index].rank;
        int size = honest.get() - 1;
        return new AbstractList<>() {
            @Override
            public Long get(int at) {
                return byRank[Objects.checkIndex(at, size) < own ? at : at + 1].entityId;
            }

            @Override
            public int size() {
                return size;
            }
        };
    }

    /** A version counter. While it is unchanged, an id that was not found is still not a bot's. */
    int identified() {
        return identified.get();
    }

    int size() {
        return byIndex.length;
    }

    @Nullable
    GroundTruth find(long entityId) {
        return byId.get(entityId);
    }
}
