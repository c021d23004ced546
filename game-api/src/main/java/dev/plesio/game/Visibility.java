package dev.plesio.game;

import java.util.Collection;
import java.util.List;

/**
 * Which players' clients receive an entity. A player always sees its own avatar.
 *
 * @param exclusive true if only the listed players see the entity, and false if everyone else does
 * @param players at most 256 player ids
 */
public record Visibility(boolean exclusive, List<Long> players) {
    public static final Visibility EVERYONE = new Visibility(false, List.of());
    public static final Visibility NOBODY = new Visibility(true, List.of());

    private static final int MAX_PLAYERS = 256;

    public Visibility {
        players = List.copyOf(players);
        if (players.size() > MAX_PLAYERS) {
            throw new IllegalArgumentException("a visibility lists at most " + MAX_PLAYERS + " players");
        }
    }

    public static Visibility only(Collection<Long> players) {
        return new Visibility(true, List.copyOf(players));
    }

    public static Visibility except(Collection<Long> players) {
        return new Visibility(false, List.copyOf(players));
    }

    public boolean includes(long player) {
        return players.isEmpty() ? !exclusive : players.contains(player) == exclusive;
    }
}
