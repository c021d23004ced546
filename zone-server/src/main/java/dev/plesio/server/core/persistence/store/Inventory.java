package dev.plesio.server.core.persistence.store;

import com.google.protobuf.ByteString;
import dev.plesio.protocol.v1.Wire;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;

/**
 * The stacks and items of one owner.
 *
 * @param version rises with each transaction that changes them; zero before the first
 * @param stacks in the order of their names, and none with a count of zero
 * @param items in the order of their ids
 */
public record Inventory(long version, List<Stack> stacks, List<Item> items) {
    public static final Inventory EMPTY = new Inventory(0, List.of(), List.of());

    /** An inventory travels whole between nodes, and to clients. No transaction makes {@link #bytes} grow past this. */
    public static final int MAX_BYTES = 48_000;

    /** What a stack or an item counts for, besides its text and its data. */
    public static final int ENTRY_BYTES = 16;

    public static final Comparator<Stack> BY_NAME = Comparator.comparing(Stack::name);
    public static final Comparator<Item> BY_ID = Comparator.comparingLong(Item::id);

    public record Stack(String name, long count) {}

    /** The id is above zero, and is never used again. */
    @SuppressWarnings("ArrayRecordComponent") // Never written to.
    public record Item(long id, String type, byte[] data) {}

    public int bytes() {
        int bytes = ENTRY_BYTES * (stacks.size() + items.size());
        for (int i = 0; i < stacks.size(); i++) {
            bytes += stacks.get(i).name.getBytes(StandardCharsets.UTF_8).length;
        }
        for (int i = 0; i < items.size(); i++) {
            bytes += items.get(i).type.length() + items.get(i).data.length;
        }
        return bytes;
    }

    /** As clients are told it, and as rules read it. */
    public Wire.Holdings toWire() {
        Wire.Holdings.Builder holdings = Wire.Holdings.newBuilder();
        stacks.forEach(stack -> holdings.addStacksBuilder().setName(stack.name).setCount(stack.count));
        items.forEach(item ->
                holdings.addItemsBuilder().setId(item.id).setType(item.type).setData(ByteString.copyFrom(item.data)));
        return holdings.build();
    }
}
