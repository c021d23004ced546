package dev.plesio.server.core.replication;

import dev.plesio.server.core.reliable.ExpiringMap;
import java.util.function.Consumer;

/**
 * A publisher's subscribers. One that crashes cannot unsubscribe, so each must keep renewing its lease. The table is
 * plain data, and migrates as a field of its publisher's {@code State}.
 */
public final class LeaseTable<K> extends ExpiringMap<K, K> {
    /** Subscribers renew every 1 to 3 s, so a lease survives the loss of several renewals. */
    public static final long LEASE_MS = 10_000;

    public LeaseTable() {
        super(LEASE_MS);
    }

    /** Begins or renews a lease. */
    public void renew(K subscriber, long nowMs) {
        put(subscriber, subscriber, nowMs);
    }

    public void forEach(Consumer<K> action) {
        values().forEach(action);
    }
}
