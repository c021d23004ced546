package dev.plesio.server.core.replication;

import dev.plesio.server.core.runtime.StateMachine;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** A publisher's subscribers. One that crashes cannot unsubscribe, so each must keep renewing its lease. */
public final class LeaseTable<K> {
    /** Subscribers renew every 1 to 3 s, so a lease survives the loss of several renewals. */
    public static final long LEASE_MS = 10_000;

    public static final class State<K> {
        private final Map<K, Long> expiryMs = new LinkedHashMap<>();
    }

    private final State<K> state;

    public LeaseTable(State<K> state) {
        this.state = state;
    }

    /** Begins or renews a lease. */
    public void renew(K subscriber, long nowMs) {
        state.expiryMs.put(subscriber, nowMs + LEASE_MS);
    }

    /** For a publisher that has migrated, and could take no renewals meanwhile. */
    public void renewAll(long nowMs) {
        state.expiryMs.replaceAll((subscriber, expiryMs) -> nowMs + LEASE_MS);
    }

    void remove(K subscriber) {
        state.expiryMs.remove(subscriber);
    }

    /** Removes the leases that have expired, and returns when the next one will. */
    public long expire(long nowMs, Consumer<K> onExpired) {
        long nextMs = StateMachine.NEVER;
        for (Iterator<Map.Entry<K, Long>> leases = state.expiryMs.entrySet().iterator(); leases.hasNext(); ) {
            Map.Entry<K, Long> lease = leases.next();
            if (lease.getValue() <= nowMs) {
                onExpired.accept(lease.getKey());
                leases.remove();
            } else {
                nextMs = Math.min(nextMs, lease.getValue());
            }
        }
        return nextMs;
    }

    public void forEach(Consumer<K> action) {
        state.expiryMs.keySet().forEach(action);
    }

    public boolean isEmpty() {
        return state.expiryMs.isEmpty();
    }
}
