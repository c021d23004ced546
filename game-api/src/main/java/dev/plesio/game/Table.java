package dev.plesio.game;

import com.google.protobuf.Message;
import dev.plesio.protocol.text.Invisibles;
import java.text.Normalizer;
import java.util.Locale;

/**
 * Identifies a table of records: keyed protobuf rows in the database, sorted by score and then by key. A
 * {@link Transaction} writes them, and {@link Context#read} reads them. Declare the type with {@link Rules#records}. A
 * table needs no creating, and a type can have any number of them.
 *
 * <pre>{@code
 * Table<Score> kills = Table.of(Score.class);
 * zone.transact(Transaction.because("kill").addScore(kills.rowOf(player.id()), entry, 1));
 * zone.read(kills.highest(10).with(kills.rowOf(player.id())), question);
 * }</pre>
 *
 * @param name empty unless the table is {@linkplain #named named}
 * @param player zero unless the table is {@linkplain #ofPlayer a player's}
 */
public record Table<R extends Message>(Class<R> type, String name, long player) {
    public static final int MAX_NAME_CHARACTERS = 64;

    public Table {
        if (!name.isEmpty()) {
            Texts.checked("a table's name", name, MAX_NAME_CHARACTERS);
        }
    }

    /** The type's one table without a name. */
    public static <R extends Message> Table<R> of(Class<R> type) {
        return new Table<>(type, "", 0);
    }

    /** One of several tables of a type, such as a season's leaderboard. The name has 1 to 64 characters. */
    public static <R extends Message> Table<R> named(Class<R> type, String name) {
        return new Table<>(type, Texts.checked("a table's name", name, MAX_NAME_CHARACTERS), 0);
    }

    /** A player's own table, such as its mailbox. The player may be offline, and {@linkplain Row.Key#owner owns} each row. */
    public static <R extends Message> Table<R> ofPlayer(Class<R> type, long player) {
        return new Table<>(type, "", Row.Key.checkedPlayer(player));
    }

    /** The row with exactly this key, of 1 to 64 characters. It need not exist. */
    public Row.Key<R> row(String key) {
        return new Row.Key<>(this, key, player);
    }

    /**
     * The one row for every spelling of a text that differs in letter case, Unicode form, invisible characters or outer spaces. Use it for
     * unique names. Letters of different scripts that look alike stay different.
     */
    public Row.Key<R> rowIgnoringCase(String text) {
        // Checked first, because normalising a long text can take quadratic time.
        Texts.checked("a row's key", text, Row.Key.MAX_CHARACTERS);
        String folded = Normalizer.normalize(Invisibles.PATTERN.matcher(text).replaceAll(""), Normalizer.Form.NFKC)
                .toLowerCase(Locale.ROOT)
                .toUpperCase(Locale.ROOT)
                .toLowerCase(Locale.ROOT);
        return row(Normalizer.normalize(folded, Normalizer.Form.NFKC).strip());
    }

    /** The row that a player owns in this table, such as its place on a leaderboard. Its key is the player's id. */
    public Row.Key<R> rowOf(long owner) {
        return row(Long.toString(owner)).ownedBy(owner);
    }

    /** A row with a new, random key. Such keys sort by the time at which they were made. */
    public Row.Key<R> newRow(Context context) {
        return row("%012x%016x".formatted(context.nowMs(), context.random().nextLong()));
    }

    /** A page of up to 100 rows, from the highest score down. Equal scores come in descending order of their keys. */
    public Query<R> highest(int rows) {
        return new Query<>(this, true, rows);
    }

    /** A page of up to 100 rows, from the lowest score up. Equal scores come in ascending order of their keys. */
    public Query<R> lowest(int rows) {
        return new Query<>(this, false, rows);
    }
}
