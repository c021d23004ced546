package dev.plesio.server.core.recovery;

import dev.plesio.server.core.reliable.ExpiringMap;
import dev.plesio.server.core.runtime.ActorAddress;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The records that say which actor messages a checkpoint includes, one for each recent sender. A crash may lose an
 * acknowledgement, and the message that is then sent again must not take effect twice.
 */
public final class ReceivedMessages {

    /** These records have the keys from here up to twice this. */
    private static final long FIRST_KEY = 1L << 60;

    /** A sender that has missed the acknowledgement repeats its message much sooner, which renews its record. */
    private static final long MEMORY_MS = 10_000;

    /** The actor has taken this sender's messages up to this sequence number. */
    public record Last(ActorAddress sender, long number) {}

    private final ChangedRecords changes;
    private final ExpiringMap<ActorAddress, Long> keys = new ExpiringMap<>(MEMORY_MS);
    private final Long2ObjectMap<Last> byKey = new Long2ObjectOpenHashMap<>(0);
    private long nextKey = FIRST_KEY;

    ReceivedMessages(ChangedRecords changes) {
        this.changes = changes;
    }

    static boolean isKey(long key) {
        return key >= FIRST_KEY && key < 2 * FIRST_KEY;
    }

    void note(Last last, long nowMs) {
        Long known = keys.get(last.sender);
        long key = known != null ? known : nextKey++;
        keys.put(last.sender, key, nowMs);
        byKey.put(key, last);
        changes.critical(key);
        keys.expire(nowMs, old -> {
            byKey.remove((long) old);
            changes.minor(old);
        });
    }

    @Nullable
    Last record(long key) {
        return byKey.get(key);
    }
}
