package dev.plesio.game;

/** The owner of an inventory: a group, or a character that may be offline. */
public sealed interface Holder permits Player, Group, Group.Key, Holder.OfCharacter {
    /** A character, identified by its {@linkplain Player#id player id}. */
    record OfCharacter(long id) implements Holder {}

    static Holder character(long id) {
        return new OfCharacter(id);
    }
}
