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

    private final Map<Owner, Inventory> byOwner = new LinkedHashMap<>(16, 0.75f, true);
    private long bytes;

    /** Call only once they have been committed. */
    public synchronized void putAll(List<Result.Held> written) {
        for (Result.Held held : written) {
            bytes += weight(held.inventory()) - weight(byOwner.put(held.owner(), held.inventory()));
        }
        Iterator<Inventory> leastRecent = byOwner.values().iterator();
        while (bytes > MAX_BYTES) {
            bytes -= weight(leastRecent.next());
            leastRecent.remove();
        }
    }

    synchronized @Nullable Inventory get(Owner owner, long version) {
        Inventory known = byOwner.get(owner);
        return known != null && known.version() == version ? known : null;
    }

    private static int weight(@Nullable Inventory inventory) {
        return inventory == null ? 0 : OVERHEAD_BYTES + inventory.bytes();
    }
}
