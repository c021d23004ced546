package dev.plesio.server.sql.inventory;

import static java.util.Objects.requireNonNull;

import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Inventory.Item;
import dev.plesio.server.core.persistence.store.Inventory.Stack;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The inventories that one batch touches. They are read together and changed in memory, and only the differences are
 * written. The table {@code purses} has their versions.
 */
public final class InventoryTable {
    private static final String STACKS = "SELECT owner, name, count FROM {keys} LEFT JOIN stacks ON owner = wanted";
    private static final String ITEMS = "SELECT owner, id, type, data FROM {keys} LEFT JOIN items ON owner = wanted";
    private static final String ADD_ITEM = "INSERT INTO items (id, owner, type, data) VALUES (?, ?, ?, ?)";
    private static final String SET_VERSION = """
            INSERT INTO purses (owner, version) VALUES (?, ?)
            ON CONFLICT (owner) DO UPDATE SET version = excluded.version""";
    private static final String SET_COUNT = """
            INSERT INTO stacks (owner, name, count) VALUES (?, ?, ?)
            ON CONFLICT (owner, name) DO UPDATE SET count = excluded.count""";

    private static final Comparator<Stack> BY_NAME_AND_COUNT = Inventory.BY_NAME.thenComparingLong(Stack::count);

    private final SqlSession session;

    /** An inventory that has not been loaded counts as empty. */
    private final Map<Owner, Inventory> stored = new HashMap<>();

    private final Map<Owner, Result.Held> changed = new LinkedHashMap<>();

    /** Loads the inventories of which the store has these versions. */
    public InventoryTable(SqlSession session, Map<Owner, Long> versions, InventoryCache.Lookup cache)
            throws SQLException {
        this.session = session;
        Map<String, Inventory> unread = new HashMap<>();
        versions.forEach((owner, version) -> {
            if (stored.computeIfAbsent(owner, absent -> cache.find(owner, version)) == null) {
                unread.put(owner.key(), new Inventory(version, new ArrayList<>(), new ArrayList<>()));
            }
        });
        session.visitKeys(
                STACKS,
                unread.keySet(),
                (owner, row) ->
                        requireNonNull(unread.get(owner)).stacks().add(new Stack(row.getString(2), row.getLong(3))));
        session.visitKeys(
                ITEMS,
                unread.keySet(),
                (owner, row) -> requireNonNull(unread.get(owner))
                        .items()
                        .add(new Item(row.getLong(2), row.getString(3), row.getBytes(4))));
        unread.forEach((owner, read) -> {
            read.stacks().sort(Inventory.BY_NAME);
            read.items().sort(Inventory.BY_ID);
            stored.put(
                    new Owner(owner),
                    new Inventory(read.version(), List.copyOf(read.stacks()), List.copyOf(read.items())));
        });
    }

    public Inventory get(Owner owner) {
        Result.Held held = changed.get(owner);
        return held == null ? stored(owner) : held.inventory();
    }

    /** Replaces an inventory that has been loaded, or is empty in the store. */
    public void put(Result.Held held) {
        changed.put(held.owner(), held);
    }

    /** Writes the changes, at the end of the batch, and returns the inventories that have changed. */
    public List<Result.Held> write() throws SQLException {
        List<Result.Held> written = List.copyOf(changed.values());
        // An item that moves must leave its giver before it reaches its taker.
        for (Result.Held held : written) {
            for (Item item :
                    without(stored(held.owner()).items(), held.inventory().items(), Inventory.BY_ID)) {
                session.defer("DELETE FROM items WHERE id = ?", item.id());
            }
        }
        for (Result.Held held : written) {
            write(held.owner().key(), stored(held.owner()), held.inventory());
        }
        return written;
    }

    private void write(String owner, Inventory before, Inventory after) throws SQLException {
        session.defer(SET_VERSION, owner, after.version());
        for (Stack stack : without(before.stacks(), after.stacks(), Inventory.BY_NAME)) {
            session.defer("DELETE FROM stacks WHERE owner = ? AND name = ?", owner, stack.name());
        }
        for (Stack stack : without(after.stacks(), before.stacks(), BY_NAME_AND_COUNT)) {
            session.defer(SET_COUNT, owner, stack.name(), stack.count());
        }
        for (Item item : without(after.items(), before.items(), Inventory.BY_ID)) {
            session.defer(ADD_ITEM, item.id(), owner, item.type(), item.data());
        }
    }

    private Inventory stored(Owner owner) {
        return stored.getOrDefault(owner, Inventory.EMPTY);
    }

    /** The elements of a list that a sorted one lacks. */
    private static <T> List<T> without(List<T> all, List<T> sorted, Comparator<T> order) {
        List<T> left = new ArrayList<>();
        for (T element : all) {
            if (Collections.binarySearch(sorted, element, order) < 0) {
                left.add(element);
            }
        }
        return left;
    }
}
