package dev.plesio.game;

import com.google.protobuf.Message;
import dev.plesio.protocol.message.Holdings;

/**
 * One record of a {@link Table}, as it was read.
 *
 * @param score zero unless a transaction has given it one
 * @param rank one more than the number of rows with a better score, in the order of the query. Equal scores share a rank.
 * @param holdings the valuables that the row holds, such as a letter's attachment
 * @param revision changes with each write of the data or the score. See {@link Transaction#ifUnchanged}.
 */
public record Row<R extends Message>(Key<R> key, R data, long score, long rank, Holdings holdings, long revision) {

    /**
     * Identifies a row, whether or not it exists. A row that exists can hold valuables.
     *
     * @param name the key within the table
     * @param owner a player's id, or zero. A row that is written with an owner is deleted with that player's account,
     *     and a write or a deletion that names another owner is refused.
     */
    public record Key<R extends Message>(Table<R> table, String name, long owner) implements Holder {
        public static final int MAX_CHARACTERS = 64;

        public Key {
            Texts.checked("a row's key", name, MAX_CHARACTERS);
            if (table.player() != 0 && owner != table.player()) {
                throw new IllegalArgumentException("every row of a player's table is owned by that player");
            }
        }

        /** The same row, with a player as its owner. */
        public Key<R> ownedBy(long player) {
            return new Key<>(table, name, checkedPlayer(player));
        }

        /** A query for this row alone, which {@link Page#found} then has. */
        public Query<R> find() {
            return table.highest(0).with(this);
        }

        static long checkedPlayer(long id) {
            if (id <= 0) {
                throw new IllegalArgumentException("only a player can own records, and " + id + " is not one");
            }
            return id;
        }
    }
}
