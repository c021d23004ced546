package dev.plesio.server.sql.inventory;

import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.Result.Shortfall;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import dev.plesio.server.sql.Owners;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Applies a transaction to copies of the inventories that it names, so a refusal leaves nothing to undo. */
public final class TransactionTrial {
    private final Map<Owner, Copy> copies = new LinkedHashMap<>();
    private final Iterator<Long> itemIds;
    private final List<LedgerHistory.Step> lines = new ArrayList<>();

    private static final class Copy {
        final Inventory before;
        final List<Inventory.Stack> stacks;
        final List<Inventory.Item> items;

        /** The last step that added an entry, if any has. It is reported if the inventory ends up too large. */
        int grownAt = -1;

        Copy(Inventory before) {
            this.before = before;
            stacks = new ArrayList<>(before.stacks());
            items = new ArrayList<>(before.items());
        }

        long count(String name) {
            int index = Collections.binarySearch(stacks, new Inventory.Stack(name, 0), Inventory.BY_NAME);
            return index < 0 ? 0 : stacks.get(index).count();
        }

        void setCount(String name, long count) {
            Inventory.Stack stack = new Inventory.Stack(name, count);
            int index = Collections.binarySearch(stacks, stack, Inventory.BY_NAME);
            if (index < 0) {
                stacks.add(-index - 1, stack);
            } else if (count == 0) {
                stacks.remove(index);
            } else {
                stacks.set(index, stack);
            }
        }

        Inventory.@Nullable Item removeItem(long id) {
            for (int index = 0; index < items.size(); index++) {
                if (items.get(index).id() == id) {
                    return items.remove(index);
                }
            }
            return null;
        }

        void addItem(Inventory.Item item) {
            items.add(-Collections.binarySearch(items, item, Inventory.BY_ID) - 1, item);
        }

        Inventory after() {
            return new Inventory(before.version() + 1, List.copyOf(stacks), List.copyOf(items));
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
            if (copy.grownAt >= 0 && after.bytes() > Math.max(Inventory.MAX_BYTES, copy.before.bytes())) {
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
            Inventory.Item item = copy(moved.from()).removeItem(moved.item());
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
            Copy giver = copy(from);
            long left = giver.count(step.name()) - step.count();
            if (left < 0) {
                return Shortfall.NOT_HELD;
            }
            giver.setCount(step.name(), left);
        }
        if (to != null) {
            Copy taker = copy(to);
            long held = taker.count(step.name());
            if (to.type() == Owner.Type.ZONE || held > Long.MAX_VALUE - step.count()) {
                return Shortfall.NO_ROOM;
            }
            taker.setCount(step.name(), held + step.count());
            if (held == 0) {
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
            copy(to).addItem(item);
            copy(to).grownAt = index;
        }
        lines.add(new LedgerHistory.Step(Owners.keyOrNull(from), Owners.keyOrNull(to), item.type(), 1, item.id()));
        return null;
    }

    private Copy copy(Owner owner) {
        return Objects.requireNonNull(copies.get(owner));
    }
}
