package dev.plesio.server.sql.inventory;

import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.Result.Shortfall;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.sql.Owners;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Applies a transaction to copies of the inventories that it names, so a refusal leaves nothing to undo. */
public final class TransactionTrial {
    private final Map<Owner, Copy> copies = new LinkedHashMap<>();
    private final Iterator<Long> itemIds;
    private final List<LedgerHistory.Step> lines = new ArrayList<>();

    private static final class Copy {
        final Inventory before;
        final TreeMap<String, Long> stacks = new TreeMap<>();
        final TreeMap<Long, Inventory.Item> items = new TreeMap<>();

        /** The last step that added an entry. It is reported if the inventory ends up too large. */
        int grownAt;

        Copy(Inventory before) {
            this.before = before;
            before.stacks().forEach(stack -> stacks.put(stack.name(), stack.count()));
            before.items().forEach(item -> items.put(item.id(), item));
        }

        Inventory after() {
            List<Inventory.Stack> list = new ArrayList<>();
            stacks.forEach((name, count) -> list.add(new Inventory.Stack(name, count)));
            return new Inventory(before.version() + 1, List.copyOf(list), List.copyOf(items.values()));
        }
    }

    /** Starts from these inventories. {@code itemIds} needs an id for each new item. */
    public TransactionTrial(List<Result.Held> inventories, List<Long> itemIds) {
        inventories.forEach(held -> copies.put(held.owner(), new Copy(held.inventory())));
        this.itemIds = itemIds.iterator();
    }

    /** Returns {@link Result.Committed} with the resulting inventories, or {@link Result.Refused}. */
    public Result take(List<StoreTransaction.Step> steps) {
        for (int index = 0; index < steps.size(); index++) {
            Shortfall shortfall = take(index, steps.get(index));
            if (shortfall != null) {
                return new Result.Refused(index, shortfall);
            }
        }
        List<Result.Held> inventories = new ArrayList<>();
        for (Map.Entry<Owner, Copy> entry : copies.entrySet()) {
            Copy copy = entry.getValue();
            Inventory after = copy.after();
            int bytes = after.bytes();
            if (bytes > Inventory.MAX_BYTES && bytes > copy.before.bytes()) {
                return new Result.Refused(copy.grownAt, Shortfall.NO_ROOM);
            }
            inventories.add(new Result.Held(entry.getKey(), after));
        }
        return new Result.Committed(List.copyOf(inventories));
    }

    /** The ledger's lines, one for each step that was applied. */
    public List<LedgerHistory.Step> lines() {
        return lines;
    }

    private @Nullable Shortfall take(int index, StoreTransaction.Step step) {
        if (step instanceof StoreTransaction.OfStack stack) {
            return moveStack(index, stack);
        }
        if (step instanceof StoreTransaction.OfItem moved) {
            Inventory.Item item = copy(moved.from()).items.remove(moved.item());
            return item == null ? Shortfall.NOT_HELD : giveItem(index, moved.from(), moved.to(), item);
        }
        StoreTransaction.NewItem made = (StoreTransaction.NewItem) step;
        return giveItem(index, null, made.to(), new Inventory.Item(itemIds.next(), made.type(), made.data()));
    }

    private @Nullable Shortfall moveStack(int index, StoreTransaction.OfStack step) {
        Owner from = step.from();
        Owner to = step.to();
        // A count below zero would take from the taker.
        if (step.count() <= 0 || (from == null && to == null)) {
            return Shortfall.NOT_HELD;
        }
        if (from != null) {
            Map<String, Long> stacks = copy(from).stacks;
            long left = stacks.getOrDefault(step.name(), 0L) - step.count();
            if (left < 0) {
                return Shortfall.NOT_HELD;
            }
            stacks.compute(step.name(), (name, count) -> left == 0 ? null : left);
        }
        if (to != null) {
            Copy taker = copy(to);
            long held = taker.stacks.getOrDefault(step.name(), 0L);
            if (to.type() == Owner.Type.ZONE || held > Long.MAX_VALUE - step.count()) {
                return Shortfall.NO_ROOM;
            }
            if (taker.stacks.put(step.name(), held + step.count()) == null) {
                taker.grownAt = index;
            }
        }
        lines.add(
                new LedgerHistory.Step(Owners.keyOrNull(from), Owners.keyOrNull(to), step.name(), step.count(), null));
        return null;
    }

    private @Nullable Shortfall giveItem(int index, @Nullable Owner from, @Nullable Owner to, Inventory.Item item) {
        if (to != null) {
            if (to.type() == Owner.Type.ZONE) {
                return Shortfall.NO_ROOM;
            }
            copy(to).items.put(item.id(), item);
            copy(to).grownAt = index;
        }
        lines.add(new LedgerHistory.Step(Owners.keyOrNull(from), Owners.keyOrNull(to), item.type(), 1, item.id()));
        return null;
    }

    private Copy copy(Owner owner) {
        return Objects.requireNonNull(copies.get(owner));
    }
}
