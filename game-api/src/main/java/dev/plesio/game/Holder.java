package dev.plesio.game;

/** Whoever can hold valuables: a character, online or not, or a group. */
public sealed interface Holder permits Player, Group, Group.Key, Holder.OfCharacter {
    /** A character, by the id of its player. */
    record OfCharacter(long id) implements Holder {}

    static Holder character(long id) {
        return new OfCharacter(id);
    }
}
