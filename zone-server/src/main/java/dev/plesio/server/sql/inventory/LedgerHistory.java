package dev.plesio.server.sql.inventory;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A holder's current inventory, and some of the transactions that it took part in. For an item, the inventory is empty.
 * The names of the components are the keys of its JSON.
 *
 * @param holder the holder, as the steps name it
 * @param items in the order of their ids
 * @param transactions oldest first
 * @param more whether there are older transactions
 */
public record LedgerHistory(
        String holder, SortedMap<String, Long> stacks, List<Item> items, List<Transaction> transactions, boolean more) {
    public record Item(long id, String type) {}

    /** A transaction with all of its steps, including those between other holders. */
    public record Transaction(
            long id,
            @JsonSerialize(using = ToStringSerializer.class) Instant time,
            String reason,
            String key,
            List<Step> steps) {}

    /** A step without a giver mints, and one without a taker burns. The name is a stack's, or the type of the item. */
    public record Step(
            @Nullable String from,
            @Nullable String to,
            String name,
            long count,
            @Nullable Long item) {}

    private static final ObjectMapper JSON = new ObjectMapper();

    public ObjectNode toJson() {
        return JSON.valueToTree(this);
    }
}
