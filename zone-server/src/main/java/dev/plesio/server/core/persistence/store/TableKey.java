package dev.plesio.server.core.persistence.store;

/**
 * Identifies a table of records.
 *
 * @param type the full name of its rows' message
 * @param name empty if it has none
 * @param player the character whose table it is, or zero
 */
public record TableKey(String type, String name, long player) {

    /** As in the store, such as {@code game.Mail@17} or {@code game.Score/spring}. It has no {@code #}. */
    public String id() {
        return type
                + (player == 0 ? "" : "@" + player)
                + (name.isEmpty() ? "" : "/" + name.replace("%", "%25").replace("#", "%23"));
    }

    public Owner row(String key) {
        return Owner.row(id(), key);
    }
}
