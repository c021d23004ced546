package dev.plesio.server.core.persistence.store;

import dev.plesio.game.Query;
import org.jspecify.annotations.Nullable;

/** A game's {@link Query}, without the game's classes. {@code wanted} is the key of a row. */
public record RecordQuery(
        TableKey table,
        boolean highestFirst,
        int rows,
        Query.@Nullable Position start,
        @Nullable String wanted,
        boolean centred) {

    /** Bounds its size between nodes. */
    public static final int MAX_BYTES = 1_024;

    /** A page travels whole between nodes, so it takes no further row that would make it larger than this. */
    public static final int MAX_PAGE_BYTES = 64_000;
}
