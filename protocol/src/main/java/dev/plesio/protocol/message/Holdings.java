package dev.plesio.protocol.message;

import com.google.protobuf.Message;
import dev.plesio.protocol.v1.Wire;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The inventory of a character or a group at one moment: counted stacks, and unique items. Immutable. */
public final class Holdings {
    public static final Holdings NONE = new Holdings(Map.of(), List.of());

    private final Map<String, Long> stacks;
    private final List<Item> items;

    private Holdings(Map<String, Long> stacks, List<Item> items) {
        this.stacks = stacks;
        this.items = items;
    }

    public static Holdings of(Wire.Holdings message) {
        Map<String, Long> stacks = new TreeMap<>();
        for (Wire.Holdings.Stack stack : message.getStacksList()) {
            if (stack.getCount() != 0) {
                stacks.put(stack.getName(), stack.getCount());
            }
        }
        return new Holdings(
                Collections.unmodifiableMap(stacks),
                message.getItemsList().stream()
                        .map(Item::new)
                        .sorted(Comparator.comparingLong(Item::id))
                        .toList());
    }

    /** The size of a stack, or zero if there is none. */
    public long count(String stack) {
        return stacks.getOrDefault(stack, 0L);
    }

    /** The stacks that are not empty, in the order of their names. */
    public Map<String, Long> stacks() {
        return stacks;
    }

    /** The unique items, ordered by id. */
    public List<Item> items() {
        return items;
    }

    /** The items whose data is of this type. */
    public List<Item> items(Class<? extends Message> type) {
        return items.stream().filter(item -> item.is(type)).toList();
    }

    public Optional<Item> item(long id) {
        return items.stream().filter(item -> item.id() == id).findFirst();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Holdings holdings && stacks.equals(holdings.stacks) && items.equals(holdings.items);
    }

    @Override
    public int hashCode() {
        return Objects.hash(stacks, items);
    }

    @Override
    public String toString() {
        return stacks + " and " + items;
    }
}
