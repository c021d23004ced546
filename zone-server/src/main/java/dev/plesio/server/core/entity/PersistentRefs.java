package dev.plesio.server.core.entity;

import dev.plesio.server.core.persistence.store.Inventory;

/**
 * The parts of an entity's state that relate it to the database.
 *
 * @param inventory that of a player or a lasting NPC. Reports to the tracker leave it out, because the tracker has its own copy.
 * @param lastPatch the sequence number of the last state patch that was applied
 * @param gameVersion the version of the game that created the state, or last migrated it
 * @param placedMs while a player is joining at its saved position, the time when it had arrived there; otherwise zero.
 *     For an NPC, not zero until its zone has checked that its saved position is still open.
 */
public record PersistentRefs(Inventory inventory, long lastPatch, int gameVersion, long placedMs) {
    /** Shared by most entities of a game that is in its first version. */
    public static final PersistentRefs FIRST = new PersistentRefs(Inventory.EMPTY, 0, 1, 0);

    public static PersistentRefs of(int gameVersion) {
        return gameVersion == FIRST.gameVersion ? FIRST : new PersistentRefs(Inventory.EMPTY, 0, gameVersion, 0);
    }

    public PersistentRefs with(Inventory other) {
        return new PersistentRefs(other, lastPatch, gameVersion, placedMs);
    }

    public PersistentRefs placedAt(long timeMs) {
        PersistentRefs placed = new PersistentRefs(inventory, lastPatch, gameVersion, timeMs);
        return placed.equals(FIRST) ? FIRST : placed;
    }

    public PersistentRefs withNewerInventory(Inventory update) {
        return update.version() > inventory.version() ? with(update) : this;
    }

    public PersistentRefs withLastPatch(long number) {
        return number == lastPatch ? this : new PersistentRefs(inventory, number, gameVersion, placedMs);
    }
}
