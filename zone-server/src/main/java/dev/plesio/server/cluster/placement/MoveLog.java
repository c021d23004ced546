package dev.plesio.server.cluster.placement;

import dev.plesio.protocol.terrain.ZoneKey;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The latest moves of zones that this node has decided, for operators. Thread-safe. */
public final class MoveLog {
    static final int KEPT = 50;

    /**
     * The move of one shard.
     *
     * @param zone its busiest zone
     * @param load its load before the move, in cores
     * @param from a node's cluster address
     */
    public record Entry(long timeMs, ZoneKey zone, double load, String from, String to, ShardMove.Reason reason) {}

    private final Deque<Entry> entries = new ArrayDeque<>();

    private final Map<ShardMove.Reason, Long> counts = new EnumMap<>(ShardMove.Reason.class);

    synchronized void add(Entry entry) {
        counts.merge(entry.reason, 1L, Long::sum);
        entries.addFirst(entry);
        if (entries.size() > KEPT) {
            entries.removeLast();
        }
    }

    /** How many there have been, including those that are no longer kept. */
    public synchronized long count(ShardMove.Reason reason) {
        return counts.getOrDefault(reason, 0L);
    }

    /** The newest first. */
    public synchronized List<Entry> latest() {
        return List.copyOf(entries);
    }
}
