package dev.plesio.server.core.entity;

import dev.plesio.server.core.persistence.store.Inventory;

/**
 * What ties an entity to the store.
 *
 * @param inventory a player's valuables. Its keeper has them too, so they are left out of what that is told.
 * @param amended the number of the last transaction whose saved fields its state has taken
 * @param edition the version of the game that made its state, or last migrated it
 * @param placedMs while a player joins at a place from its save, when it came there. Otherwise zero.
 */
public record PersistentRefs(Inventory inventory, long amended, int edition, long placedMs) {
    /** Those of most entities of a game in its first version. */
    public static final PersistentRefs FIRST = new PersistentRefs(Inventory.EMPTY, 0, 1, 0);

    public static PersistentRefs of(int edition) {
        return edition == FIRST.edition ? FIRST : new PersistentRefs(Inventory.EMPTY, 0, edition, 0);
    }

    public PersistentRefs with(Inventory other) {
        return new PersistentRefs(other, amended, edition, placedMs);
    }

    public PersistentRefs placedAt(long timeMs) {
        PersistentRefs placed = new PersistentRefs(inventory, amended, edition, timeMs);
        return placed.equals(FIRST) ? FIRST : placed;
    }

    public PersistentRefs stocked(Inventory news) {
        return news.version() > inventory.version() ? with(news) : this;
    }

    public PersistentRefs amendedTo(long number) {
        return number == amended ? this : new PersistentRefs(inventory, number, edition, placedMs);
    }
}
