package dev.plesio.game;

import com.google.protobuf.Message;
import org.jspecify.annotations.Nullable;

/**
 * What to {@linkplain Context#read read} from a table. Start at {@link Table#highest}, {@link Table#lowest} or
 * {@link Row.Key#find}.
 *
 * @param start where the page begins; null for the start of the table
 * @param wanted a row to find as well, wherever it ranks
 * @param centred whether the page is centred on that row
 */
public record Query<R extends Message>(
        Table<R> table,
        boolean highestFirst,
        int rows,
        @Nullable Position start,
        Row.@Nullable Key<R> wanted,
        boolean centred) {
    public static final int MAX_ROWS = 100;

    /** A place in a table's order. No row need be there. Its text is a {@linkplain Page#next cursor}. */
    public record Position(long score, String key) {
        public Position {
            // The empty text sorts before every key.
            if (!key.isEmpty()) {
                Texts.checked("a row's key", key, Row.Key.MAX_CHARACTERS);
            }
        }

        /** Reads a cursor, and throws {@link IllegalArgumentException} if the text is not one. */
        public static Position parse(String cursor) {
            int colon = cursor.indexOf(':');
            try {
                return new Position(Long.parseLong(cursor, 0, Math.max(0, colon), 10), cursor.substring(colon + 1));
            } catch (NumberFormatException e) {
                throw new IllegalArgumentException("a cursor is a score, a colon and a key, as Page.next gives it", e);
            }
        }

        @Override
        public String toString() {
            return score + ":" + key;
        }
    }

    public Query {
        if (rows < 0 || rows > MAX_ROWS) {
            throw new IllegalArgumentException("a page has 0 to " + MAX_ROWS + " rows, and not " + rows);
        }
        if (wanted != null && !wanted.table().equals(table)) {
            throw new IllegalArgumentException(
                    "a query reads one table, and the row " + wanted.name() + " is in another");
        }
        if (centred && start != null) {
            throw new IllegalArgumentException("a page is either around a row or from a position");
        }
    }

    Query(Table<R> table, boolean highestFirst, int rows) {
        this(table, highestFirst, rows, null, null, false);
    }

    /** Continues at the {@link Page#next} of an earlier page. The empty text is the start of the table. */
    public Query<R> from(String cursor) {
        return new Query<>(
                table, highestFirst, rows, cursor.isEmpty() ? null : Position.parse(cursor), wanted, centred);
    }

    /** Starts at this score and key, or else at the next row. So {@code lowest(9).from(0, "an")} completes a name. */
    public Query<R> from(long score, String key) {
        return new Query<>(table, highestFirst, rows, new Position(score, key), wanted, centred);
    }

    /** Also finds one row with its rank, for {@link Page#found}. */
    public Query<R> with(Row.Key<R> row) {
        return new Query<>(table, highestFirst, rows, start, row, false);
    }

    /** Like {@link #with}, and centres the page on that row. If it does not exist, the page has no rows. */
    public Query<R> around(Row.Key<R> row) {
        return new Query<>(table, highestFirst, rows, start, row, true);
    }
}
