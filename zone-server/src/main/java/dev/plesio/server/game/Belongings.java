package dev.plesio.server.game;

import dev.plesio.server.store.Purse;

/**
 * What ties an entity to the store.
 *
 * @param purse a player's valuables. Its keeper has them too, so they are left out of what that is told.
 * @param amended the number of the last transaction whose saved fields its state has taken
 * @param edition the version of the game that made its state, or last migrated it
 * @param placedMs while a player joins at a place from its save, when it came there. Otherwise zero.
 */
public record Belongings(Purse purse, long amended, int edition, long placedMs) {
    /** Those of most entities of a game in its first version. */
    public static final Belongings FIRST = new Belongings(Purse.EMPTY, 0, 1, 0);

    static Belongings of(int edition) {
        return edition == FIRST.edition ? FIRST : new Belongings(Purse.EMPTY, 0, edition, 0);
    }

    public Belongings with(Purse other) {
        return new Belongings(other, amended, edition, placedMs);
    }

    public Belongings placedAt(long timeMs) {
        Belongings placed = new Belongings(purse, amended, edition, timeMs);
        return placed.equals(FIRST) ? FIRST : placed;
    }

    Belongings stocked(Purse news) {
        return news.version() > purse.version() ? with(news) : this;
    }

    Belongings amendedTo(long number) {
        return number == amended ? this : new Belongings(purse, number, edition, placedMs);
    }
}
