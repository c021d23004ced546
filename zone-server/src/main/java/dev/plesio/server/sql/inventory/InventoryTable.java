package dev.plesio.server.sql.inventory;

import dev.plesio.server.core.persistence.store.Inventory;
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
import org.jspecify.annotations.Nullable;

/**
 * The inventories that one batch touches. They are read together and changed in memory, and only the differences are
 * written. The table {@code purses} has their versions.
 */
public final class InventoryTable {
    private static final String STACKS = "SELECT wanted, name, count FROM {keys} LEFT JOIN stacks ON owner = wanted";
    private static final String ITEMS = "SELECT wanted, type, id, data FROM {keys} LEFT JOIN items ON owner = wanted";
    private static final String ADD_ITEM = "INSERT INTO items (id, owner, type, data) VALUES (?, ?, ?, ?)";
    private static final String SET_VERSION = """
            INSERT INTO purses (owner, version) VALUES (?, ?)
            ON CONFLICT (owner) DO UPDATE SET version = excluded.version""";
    private static final String SET_COUNT = """
            INSERT INTO stacks (owner, name, count) VALUES (?, ?, ?)
            ON CONFLICT (owner, name) DO UPDATE SET count = excluded.count""";

    private static final Comparator<Inventory.Stack> BY_NAME_AND_COUNT =
            Inventory.BY_NAME.thenComparingLong(Inventory.Stack::count);

    private final SqlSession session;

    /** An inventory that has not been loaded counts as empty. */
    private final Map<Owner, Inventory> stored = new HashMap<>();

    private final Map<Owner, Result.Held> changed = new LinkedHashMap<>();

    public InventoryTable(SqlSession session) {
        this.session = session;
    }

    /** Loads the inventories of which the store has these versions. */
    public void load(Map<Owner, Long> versions, InventoryCache.Lookup cache) throws SQLException {
        List<String> unread = new ArrayList<>();
        versions.forEach((owner, version) -> {
            if (stored.computeIfAbsent(owner, absent -> cache.find(owner, version)) == null) {
                unread.add(owner.key());
            }
        });
        Map<String, List<Inventory.Stack>> stacks =
                read(STACKS, unread, row -> new Inventory.Stack(row.getString(2), row.getLong(3)));
        Map<String, List<Inventory.Item>> items =
                read(ITEMS, unread, row -> new Inventory.Item(row.getLong(3), row.getString(2), row.getBytes(4)));
        versions.forEach((owner, version) -> stored.computeIfAbsent(
                owner,
                absent -> new Inventory(
                        version,
                        sorted(stacks.get(owner.key()), Inventory.BY_NAME),
                        sorted(items.get(owner.key()), Inventory.BY_ID))));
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
            for (Inventory.Item item :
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
        for (Inventory.Stack stack : without(before.stacks(), after.stacks(), Inventory.BY_NAME)) {
            session.defer("DELETE FROM stacks WHERE owner = ? AND name = ?", owner, stack.name());
        }
        for (Inventory.Stack stack : without(after.stacks(), before.stacks(), BY_NAME_AND_COUNT)) {
            session.defer(SET_COUNT, owner, stack.name(), stack.count());
        }
        for (Inventory.Item item : without(after.items(), before.items(), Inventory.BY_ID)) {
            session.defer(ADD_ITEM, item.id(), owner, item.type(), item.data());
        }
    }

    private Inventory stored(Owner owner) {
        return stored.getOrDefault(owner, Inventory.EMPTY);
    }

    /** Groups the rows by owner. One that has none gets a row of nulls from the join, which is skipped. */
    private <T> Map<String, List<T>> read(String select, List<String> owners, SqlSession.Reader<T> reader)
            throws SQLException {
        Map<String, List<T>> byOwner = new HashMap<>();
        session.visitKeys(select, owners, row -> {
            if (row.getString(2) != null) {
                byOwner.computeIfAbsent(row.getString(1), owner -> new ArrayList<>())
                        .add(reader.read(row));
            }
        });
        return byOwner;
    }

    private static <T> List<T> sorted(@Nullable List<T> list, Comparator<T> order) {
        return list == null ? List.of() : list.stream().sorted(order).toList();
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
