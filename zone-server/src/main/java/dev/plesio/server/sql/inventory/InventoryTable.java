package dev.plesio.server.sql.inventory;

import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.sql.Owners;
import dev.plesio.server.sql.dialect.SqlSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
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
    private final Map<String, Long> versions = new HashMap<>();
    private final Map<String, Inventory> stored = new HashMap<>();
    private final Map<String, Inventory> changed = new LinkedHashMap<>();

    /** Reads only the versions, which is all that most saves need. */
    public InventoryTable(SqlSession session, Collection<Owner> owners) throws SQLException {
        this.session = session;
        session.visitAny(
                "SELECT owner, version FROM purses WHERE owner",
                Owners.keys(owners),
                row -> versions.put(row.getString(1), row.getLong(2)));
    }

    /** Reads in bulk what {@link #get} would read one by one. */
    public void load(Collection<Owner> owners) throws SQLException {
        List<String> keys = owners.stream()
                .map(Owners::key)
                .filter(key -> versions.containsKey(key) && !stored.containsKey(key))
                .toList();
        Map<String, List<Inventory.Stack>> stacks = new HashMap<>();
        session.visitAny(
                "SELECT owner, name, count FROM stacks WHERE owner",
                keys,
                row -> stacks.computeIfAbsent(row.getString(1), key -> new ArrayList<>())
                        .add(new Inventory.Stack(row.getString(2), row.getLong(3))));
        Map<String, List<Inventory.Item>> items = new HashMap<>();
        session.visitAny(
                "SELECT owner, id, type, data FROM items WHERE owner",
                keys,
                row -> items.computeIfAbsent(row.getString(1), key -> new ArrayList<>())
                        .add(new Inventory.Item(row.getLong(2), row.getString(3), row.getBytes(4))));
        for (String key : keys) {
            stored.put(
                    key,
                    new Inventory(
                            Objects.requireNonNull(versions.get(key)),
                            sorted(stacks.getOrDefault(key, List.of()), Comparator.comparing(Inventory.Stack::name)),
                            sorted(items.getOrDefault(key, List.of()), Comparator.comparingLong(Inventory.Item::id))));
        }
    }

    public long version(Owner owner) {
        String key = Owners.key(owner);
        Inventory inventory = changed.get(key);
        return inventory == null ? versions.getOrDefault(key, 0L) : inventory.version();
    }

    public Inventory get(Owner owner) throws SQLException {
        String key = Owners.key(owner);
        if (versions.containsKey(key) && !stored.containsKey(key)) {
            load(List.of(owner));
        }
        return changed.getOrDefault(key, stored.getOrDefault(key, Inventory.EMPTY));
    }

    /** Replaces an inventory that {@link #get} returned. */
    public void put(Owner owner, Inventory inventory) {
        changed.put(Owners.key(owner), inventory);
    }

    /** Writes the changes, at the end of the batch. */
    public void write() throws SQLException {
        Map<Long, String> formerHolders = new HashMap<>();
        for (String owner : changed.keySet()) {
            stored.getOrDefault(owner, Inventory.EMPTY).items().forEach(item -> formerHolders.put(item.id(), owner));
        }
        for (Map.Entry<String, Inventory> entry : changed.entrySet()) {
            String owner = entry.getKey();
            Inventory inventory = entry.getValue();
            session.defer("""
                    INSERT INTO purses (owner, version) VALUES (?, ?)
                    ON CONFLICT (owner) DO UPDATE SET version = excluded.version""", owner, inventory.version());
            writeStacks(owner, inventory);
            for (Inventory.Item item : inventory.items()) {
                String former = formerHolders.remove(item.id());
                if (former == null) {
                    session.defer(
                            "INSERT INTO items (id, owner, type, data) VALUES (?, ?, ?, ?)",
                            item.id(),
                            owner,
                            item.type(),
                            item.data());
                } else if (!former.equals(owner)) {
                    session.defer("UPDATE items SET owner = ? WHERE id = ?", owner, item.id());
                }
            }
        }
        for (long burnt : formerHolders.keySet()) {
            session.defer("DELETE FROM items WHERE id = ?", burnt);
        }
    }

    private void writeStacks(String owner, Inventory inventory) throws SQLException {
        Map<String, Long> former = new HashMap<>();
        stored.getOrDefault(owner, Inventory.EMPTY).stacks().forEach(stack -> former.put(stack.name(), stack.count()));
        for (Inventory.Stack stack : inventory.stacks()) {
            Long count = former.remove(stack.name());
            if (count == null || count != stack.count()) {
                session.defer("""
                        INSERT INTO stacks (owner, name, count) VALUES (?, ?, ?)
                        ON CONFLICT (owner, name) DO UPDATE SET count = excluded.count""", owner, stack.name(), stack.count());
            }
        }
        for (String spent : former.keySet()) {
            session.defer("DELETE FROM stacks WHERE owner = ? AND name = ?", owner, spent);
        }
    }

    private static <T> List<T> sorted(List<T> list, Comparator<T> order) {
        return list.stream().sorted(order).toList();
    }
}
