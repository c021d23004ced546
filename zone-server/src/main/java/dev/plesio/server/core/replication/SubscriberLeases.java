package dev.plesio.server.core.replication;

import dev.plesio.server.core.runtime.StateMachine;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** The event loops that listen to a zone or a channel, grouped by node so that each node is sent one copy. */
public final class SubscriberLeases {
    /** A loop renews its watch every second or two. One that has stopped is forgotten after this long. */
    public static final long LEASE_MS = 10_000;

    public record Subscriber(long node, int loop) {}

    private final Map<Subscriber, Long> leaseEnds = new LinkedHashMap<>();
    private final Map<Long, Long> loopsByNode = new LinkedHashMap<>();

    public void add(long node, int loop, long nowMs) {
        leaseEnds.put(new Subscriber(node, loop), nowMs + LEASE_MS);
        loopsByNode.merge(node, 1L << loop, (loops, more) -> loops | more);
    }

    void remove(long node, int loop) {
        leaseEnds.remove(new Subscriber(node, loop));
        loopsByNode.computeIfPresent(node, (unused, loops) -> loops == 1L << loop ? null : loops & ~(1L << loop));
    }

    /** Gives each node, and a bit for each of its loops that watches. */
    public void forEachNode(BiConsumer<Long, Long> action) {
        loopsByNode.forEach(action);
    }

    /** Forgets those whose watch has lapsed, and returns when the next one will. */
    public long expire(long nowMs) {
        long nextMs = StateMachine.NEVER;
        for (Map.Entry<Subscriber, Long> lease : List.copyOf(leaseEnds.entrySet())) {
            if (lease.getValue() <= nowMs) {
                remove(lease.getKey().node(), lease.getKey().loop());
            } else {
                nextMs = Math.min(nextMs, lease.getValue());
            }
        }
        return nextMs;
    }

    public boolean isEmpty() {
        return leaseEnds.isEmpty();
    }

    public List<Subscriber> pack() {
        return List.copyOf(leaseEnds.keySet());
    }
}
