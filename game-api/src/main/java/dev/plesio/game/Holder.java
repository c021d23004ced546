package dev.plesio.game;

/** The owner of an inventory: a character that may be offline, a group, a {@linkplain Rules#lasting lasting} NPC, or a record. */
public sealed interface Holder permits Player, Entity, Group, Group.Key, Row.Key, Holder.OfCharacter {
    /** A character, identified by its {@linkplain Player#id player id}. */
    record OfCharacter(long id) implements Holder {}

    static Holder character(long id) {
        return new OfCharacter(id);
    }
}
