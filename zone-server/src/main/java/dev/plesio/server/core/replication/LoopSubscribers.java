package dev.plesio.server.core.replication;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** The gateway loops that subscribe to a zone or a channel, grouped by node so that each node is sent one copy. */
public final class LoopSubscribers {
    private record Loop(long node, int index) {}

    private final LeaseTable<Loop> leases = new LeaseTable<>();

    /** One bit for each loop that has a lease. */
    private final Map<Long, Long> loopsByNode = new LinkedHashMap<>();

    /** Begins or renews a lease. */
    public void renew(long node, int loop, long nowMs) {
        leases.renew(new Loop(node, loop), nowMs);
        loopsByNode.merge(node, 1L << loop, (loops, more) -> loops | more);
    }

    public void renewAll(long nowMs) {
        leases.renewAll(nowMs);
    }

    public void remove(long node, int loop) {
        Loop subscriber = new Loop(node, loop);
        leases.remove(subscriber);
        clearBit(subscriber);
    }

    /** Removes the leases that have expired, and returns when the next one will. */
    public long expire(long nowMs) {
        return leases.expire(nowMs, this::clearBit);
    }

    /** Gives each node, with a bit for each of its loops that subscribes. */
    public void forEachNode(BiConsumer<Long, Long> action) {
        loopsByNode.forEach(action);
    }

    public boolean isEmpty() {
        return leases.isEmpty();
    }

    private void clearBit(Loop loop) {
        long bit = 1L << loop.index;
        loopsByNode.computeIfPresent(loop.node, (node, loops) -> loops == bit ? null : loops & ~bit);
    }
}
