package dev.plesio.server.sql.inventory;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A holder's current inventory, and some of the transactions that it took part in. For an item, the inventory is empty.
 *
 * @param holder the holder, as the steps name it
 * @param items each item's type, by its id
 * @param transactions oldest first
 * @param more whether there are older transactions
 */
public record LedgerHistory(
        String holder,
        SortedMap<String, Long> stacks,
        SortedMap<Long, String> items,
        List<Transaction> transactions,
        boolean more) {
    /** A transaction with all of its steps, including those between other holders. */
    public record Transaction(long id, Instant time, String reason, String key, List<Step> steps) {}

    /** A step without a giver mints, and one without a taker burns. The name is a stack's, or the type of the item. */
    public record Step(
            @Nullable String from,
            @Nullable String to,
            String name,
            long count,
            @Nullable Long item) {}

    public ObjectNode toJson() {
        ObjectNode json = JsonNodeFactory.instance.objectNode().put("holder", holder);
        ObjectNode counts = json.putObject("stacks");
        stacks.forEach((name, count) -> counts.put(name, count));
        ArrayNode held = json.putArray("items");
        items.forEach((id, type) -> held.addObject().put("id", id).put("type", type));
        ArrayNode last = json.putArray("transactions");
        for (Transaction transaction : transactions) {
            ArrayNode steps = last.addObject()
                    .put("id", transaction.id)
                    .put("time", transaction.time.toString())
                    .put("reason", transaction.reason)
                    .put("key", transaction.key)
                    .putArray("steps");
            for (Step step : transaction.steps) {
                steps.addObject()
                        .put("from", step.from)
                        .put("to", step.to)
                        .put("name", step.name)
                        .put("count", step.count)
                        .put("item", step.item);
            }
        }
        return json.put("more", more);
    }
}
