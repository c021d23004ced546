package dev.plesio.server.core.replication;

import dev.plesio.server.core.runtime.StateMachine;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A publisher's subscribers. One that crashes cannot unsubscribe, so each must keep renewing its lease. The table is
 * plain data, and migrates as a field of its publisher's {@code State}.
 */
public final class LeaseTable<K> {
    /** Subscribers renew every 1 to 3 s, so a lease survives the loss of several renewals. */
    public static final long LEASE_MS = 10_000;

    private final Map<K, Long> expiries = new LinkedHashMap<>();

    /** Begins or renews a lease. */
    public void renew(K subscriber, long nowMs) {
        expiries.put(subscriber, nowMs + LEASE_MS);
    }

    /** For a publisher that has migrated, and could take no renewals meanwhile. */
    public void renewAll(long nowMs) {
        expiries.replaceAll((subscriber, expiryMs) -> nowMs + LEASE_MS);
    }

    void remove(K subscriber) {
        expiries.remove(subscriber);
    }

    /** Removes the leases that have expired, and returns when the next one will. */
    public long expire(long nowMs, Consumer<K> onExpired) {
        long nextMs = StateMachine.NEVER;
        for (Iterator<Map.Entry<K, Long>> leases = expiries.entrySet().iterator(); leases.hasNext(); ) {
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
        expiries.keySet().forEach(action);
    }

    public boolean isEmpty() {
        return expiries.isEmpty();
    }
}
