package dev.plesio.server.sql.inventory;

import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.sql.Owners;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The inventories that one batch touches. They are read together and changed in memory, and only the differences are
 * written. The table {@code purses} has their versions.
 */
public final class InventoryTable {
    private final SqlSession session;

    /** An owner that is absent has an empty inventory, or one in {@link #unread}. */
    private final Map<Owner, Inventory> stored = new HashMap<>();

    /** The versions of the inventories whose contents are not known yet. */
    private final Map<Owner, Long> unread = new HashMap<>();

    private final Map<Owner, Inventory> changed = new LinkedHashMap<>();

    /** Reads only the versions, which is all that most saves need. */
    public InventoryTable(SqlSession session, Collection<Owner> owners, InventoryCache.Lookup cache)
            throws SQLException {
        this.session = session;
        Map<String, Owner> byKey = new HashMap<>(2 * owners.size());
        owners.forEach(owner -> byKey.put(Owners.key(owner), owner));
        session.visitAny("owner, version", "purses", "owner", byKey.keySet(), row -> {
            Owner owner = Objects.requireNonNull(byKey.get(row.getString(1)));
            long version = row.getLong(2);
            Inventory known = cache.find(owner, version);
            if (known == null) {
                unread.put(owner, version);
            } else {
                stored.put(owner, known);
            }
        });
    }

    /** Reads in bulk what {@link #get} would read one by one. */
    public void load(Collection<Owner> owners) throws SQLException {
        List<Owner> wanted = owners.stream().filter(unread::containsKey).toList();
        List<String> keys = Owners.keys(wanted);
        Map<String, List<Inventory.Stack>> stacks = new HashMap<>();
        session.visitAny(
                "owner, name, count",
                "stacks",
                "owner",
                keys,
                row -> stacks.computeIfAbsent(row.getString(1), key -> new ArrayList<>())
                        .add(new Inventory.Stack(row.getString(2), row.getLong(3))));
        Map<String, List<Inventory.Item>> items = new HashMap<>();
        session.visitAny(
                "owner, id, type, data",
                "items",
                "owner",
                keys,
                row -> items.computeIfAbsent(row.getString(1), key -> new ArrayList<>())
                        .add(new Inventory.Item(row.getLong(2), row.getString(3), row.getBytes(4))));
        for (Owner owner : wanted) {
            String key = Owners.key(owner);
            stored.put(
                    owner,
                    new Inventory(
                            Objects.requireNonNull(unread.remove(owner)),
                            sorted(stacks.getOrDefault(key, List.of()), Inventory.BY_NAME),
                            sorted(items.getOrDefault(key, List.of()), Inventory.BY_ID)));
        }
    }

    public long version(Owner owner) {
        Long version = unread.get(owner);
        return version == null ? current(owner).version() : version;
    }

    public Inventory get(Owner owner) throws SQLException {
        if (unread.containsKey(owner)) {
            load(List.of(owner));
        }
        return current(owner);
    }

    /** Replaces an inventory that {@link #get} returned. */
    public void put(Owner owner, Inventory inventory) {
        changed.put(owner, inventory);
    }

    /** Writes the changes, at the end of the batch, and returns the inventories that have changed. */
    public List<Result.Held> write() throws SQLException {
        List<Result.Held> written = new ArrayList<>(changed.size());
        Map<Long, Owner> formerHolders = new HashMap<>();
        changed.forEach((owner, inventory) -> {
            written.add(new Result.Held(owner, inventory));
            stored(owner).items().forEach(item -> formerHolders.put(item.id(), owner));
        });
        for (Result.Held held : written) {
            String key = Owners.key(held.owner());
            Inventory inventory = held.inventory();
            session.defer("""
                    INSERT INTO purses (owner, version) VALUES (?, ?)
                    ON CONFLICT (owner) DO UPDATE SET version = excluded.version""", key, inventory.version());
            writeStacks(key, stored(held.owner()).stacks(), inventory.stacks());
            for (Inventory.Item item : inventory.items()) {
                Owner former = formerHolders.remove(item.id());
                if (former == null) {
                    session.defer(
                            "INSERT INTO items (id, owner, type, data) VALUES (?, ?, ?, ?)",
                            item.id(),
                            key,
                            item.type(),
                            item.data());
                } else if (!former.equals(held.owner())) {
                    session.defer("UPDATE items SET owner = ? WHERE id = ?", key, item.id());
                }
            }
        }
        for (long burnt : formerHolders.keySet()) {
            session.defer("DELETE FROM items WHERE id = ?", burnt);
        }
        return written;
    }

    private void writeStacks(String owner, List<Inventory.Stack> before, List<Inventory.Stack> after)
            throws SQLException {
        for (Inventory.Stack stack : after) {
            int index = Collections.binarySearch(before, stack, Inventory.BY_NAME);
            if (index < 0 || before.get(index).count() != stack.count()) {
                session.defer("""
                        INSERT INTO stacks (owner, name, count) VALUES (?, ?, ?)
                        ON CONFLICT (owner, name) DO UPDATE SET count = excluded.count""", owner, stack.name(), stack.count());
            }
        }
        for (Inventory.Stack stack : before) {
            if (Collections.binarySearch(after, stack, Inventory.BY_NAME) < 0) {
                session.defer("DELETE FROM stacks WHERE owner = ? AND name = ?", owner, stack.name());
            }
        }
    }

    private Inventory stored(Owner owner) {
        return stored.getOrDefault(owner, Inventory.EMPTY);
    }

    private Inventory current(Owner owner) {
        Inventory inventory = changed.get(owner);
        return inventory == null ? stored(owner) : inventory;
    }

    private static <T> List<T> sorted(List<T> list, Comparator<T> order) {
        return list.stream().sorted(order).toList();
    }
}
