package dev.plesio.server.sql.inventory;

import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Owner;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.persistence.store.Result.Shortfall;
import dev.plesio.server.core.persistence.store.StoreTransaction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Applies a transaction to copies of the inventories that it names, so a refusal leaves nothing to undo. */
final class TransactionTrial {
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

        /** Returns false if the count would fall below zero, or overflow. */
        boolean add(String name, long change, int step) {
            int index = Collections.binarySearch(stacks, new Inventory.Stack(name, 0), Inventory.BY_NAME);
            long count = change + (index < 0 ? 0 : stacks.remove(index).count());
            if (count > 0) {
                stacks.add(index < 0 ? -index - 1 : index, new Inventory.Stack(name, count));
            }
            if (index < 0) {
                grownAt = step;
            }
            return count >= 0;
        }

        Inventory.@Nullable Item remove(long id) {
            int index = Collections.binarySearch(items, new Inventory.Item(id, "", new byte[0]), Inventory.BY_ID);
            return index < 0 ? null : items.remove(index);
        }

        void add(Inventory.Item item, int step) {
            items.add(-Collections.binarySearch(items, item, Inventory.BY_ID) - 1, item);
            grownAt = step;
        }

        Inventory after() {
            return new Inventory(before.version() + 1, List.copyOf(stacks), List.copyOf(items));
        }
    }

    /** Starts from these inventories. {@code itemIds} needs an id for each new item. */
    TransactionTrial(List<Result.Held> inventories, List<Long> itemIds) {
        inventories.forEach(held -> copies.put(held.owner(), new Copy(held.inventory())));
        this.itemIds = itemIds.iterator();
    }

    /** Returns {@link Result.Committed} with the resulting inventories, or {@link Result.Refused}. */
    Result take(List<StoreTransaction.Step> steps) {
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

    /** The ledger's lines, one for each stack or item that a step has moved. */
    List<LedgerHistory.Step> lines() {
        return lines;
    }

    private @Nullable Shortfall take(int index, StoreTransaction.Step step) {
        if (step instanceof StoreTransaction.OfRow || step instanceof StoreTransaction.OfNpc) {
            return null;
        } else if (step instanceof StoreTransaction.Reserved reserved) {
            return reserved.untilMs() == 0 ? Shortfall.SPOT_TAKEN : null;
        } else if (step instanceof StoreTransaction.OfAll all) {
            return takeAll(index, all);
        }
        Owner from = step.from();
        Owner to = step.to();
        if (step instanceof StoreTransaction.OfStack stack) {
            // A count below zero would take from the taker.
            boolean valid = stack.count() > 0 && (from != null || to != null);
            if (!valid || (from != null && !copy(from).add(stack.name(), -stack.count(), index))) {
                return Shortfall.NOT_HELD;
            }
            if (to != null && !copy(to).add(stack.name(), stack.count(), index)) {
                return Shortfall.NO_ROOM;
            }
            lines.add(new LedgerHistory.Step(key(from), key(to), stack.name(), stack.count(), null));
        } else {
            Inventory.Item item = step instanceof StoreTransaction.NewItem made
                    ? new Inventory.Item(itemIds.next(), made.type(), made.data())
                    : copy(Objects.requireNonNull(from)).remove(((StoreTransaction.OfItem) step).item());
            if (item == null) {
                return Shortfall.NOT_HELD;
            }
            if (to != null) {
                copy(to).add(item, index);
            }
            lines.add(new LedgerHistory.Step(key(from), key(to), item.type(), 1, item.id()));
        }
        // A zone has no inventory.
        return to == null || to.isCharacter() || to.isGroup() || to.isRow() || to.isNpc() ? null : Shortfall.NO_ROOM;
    }

    private @Nullable Shortfall takeAll(int index, StoreTransaction.OfAll all) {
        Copy giver = copy(all.from());
        List<StoreTransaction.Step> steps = new ArrayList<>();
        giver.stacks.forEach(
                stack -> steps.add(new StoreTransaction.OfStack(all.from(), all.to(), stack.name(), stack.count())));
        giver.items.forEach(item -> steps.add(new StoreTransaction.OfItem(all.from(), all.to(), item.id())));
        for (StoreTransaction.Step step : steps) {
            Shortfall shortfall = take(index, step);
            if (shortfall != null) {
                return shortfall;
            }
        }
        return null;
    }

    private static @Nullable String key(@Nullable Owner owner) {
        return owner == null ? null : owner.key();
    }

    private Copy copy(Owner owner) {
        return Objects.requireNonNull(copies.get(owner));
    }
}
