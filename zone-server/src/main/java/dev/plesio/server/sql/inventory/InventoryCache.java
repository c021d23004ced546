package dev.plesio.server.sql.inventory;

import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Result;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The inventories that this node has committed last, which need not be read while the store has the same version. It
 * takes nothing that was only read: if the database lost that commit, this node would not notice, and the version
 * could come again with other contents. Thread-safe.
 */
public final class InventoryCache {
    private static final int MAX_BYTES = 4 << 20;
    private static final int OVERHEAD_BYTES = 256;

    /** Finds the contents of an inventory of which the store has this version. */
    public interface Lookup {
        Lookup NONE = (owner, version) -> null;

        @Nullable
        Inventory find(Owner owner, long version);
    }

    private record Entry(Inventory inventory, long commit, int bytes) {}

    private final Map<Owner, Entry> byOwner = new LinkedHashMap<>(16, 0.75f, true);
    private long bytes;
    private long commits;

    /** Call only once they have been committed. */
    public synchronized void putAll(List<Result.Held> written) {
        commits++;
        for (Result.Held held : written) {
            Entry entry = new Entry(
                    held.inventory(), commits, OVERHEAD_BYTES + held.inventory().bytes());
            Entry former = byOwner.put(held.owner(), entry);
            bytes += entry.bytes - (former == null ? 0 : former.bytes);
        }
        Iterator<Entry> leastRecent = byOwner.values().iterator();
        while (bytes > MAX_BYTES) {
            bytes -= leastRecent.next().bytes;
            leastRecent.remove();
        }
    }

    /**
     * Call before a database transaction begins. That checks only that this node's earlier commits are still there. One
     * that another thread makes meanwhile may have gone to a primary that has just been replaced.
     */
    public synchronized Lookup asOfNow() {
        long lastCommit = commits;
        return (owner, version) -> find(owner, version, lastCommit);
    }

    private synchronized @Nullable Inventory find(Owner owner, long version, long lastCommit) {
        Entry known = byOwner.get(owner);
        return known != null && known.commit <= lastCommit && known.inventory.version() == version
                ? known.inventory
                : null;
    }
}
