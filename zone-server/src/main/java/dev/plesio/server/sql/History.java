package dev.plesio.server.sql;

import java.time.Instant;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * What a holder has now, and some of the transactions that it had a part in. That of an item holds nothing.
 *
 * @param holder as the steps name it
 * @param items the type of each, by its id
 * @param transactions oldest first
 * @param more whether there are older ones
 */
public record History(
        String holder,
        SortedMap<String, Long> stacks,
        SortedMap<Long, String> items,
        List<Transaction> transactions,
        boolean more) {
    /** With all of its steps, also those between others. */
    public record Transaction(long id, Instant time, String reason, String key, List<Step> steps) {}

    /** One without a giver mints, and one without a taker burns. The name is a stack's, or the type of the item. */
    public record Step(
            @Nullable String from,
            @Nullable String to,
            String name,
            long count,
            @Nullable Long item) {}
}
