package dev.plesio.server.core.persistence.store;

import dev.plesio.protocol.terrain.WorldKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request to the store. Each is atomic, is safe to repeat unless it says otherwise, and may be answered with {@link
 * Result.Unavailable}. Its strings contain no NUL and no unpaired surrogate.
 */
public sealed interface Request {
    /**
     * Finds an account's character by its name, or creates it with the proposed id. A new account is created too.
     * Answered with {@link Result.Identified} or {@link Result.Banned}.
     */
    record Identify(String account, String name, long proposedId, long timeMs) implements Request {}

    /**
     * Finds the account of exactly this name, or else the oldest with another Unicode spelling of it. Answered with
     * {@link Result.Characters}. Changes nothing.
     */
    record ListCharacters(String account) implements Request {}

    /** Answered with a {@link Result.Opened} that has only the inventory. Changes nothing. */
    record ReadInventory(Owner owner) implements Request {}

    /** Finds what lasts in a part of a world. Answered with {@link Result.AreaContents}. Changes nothing. */
    record ReadArea(WorldKey world, Area area, double tileSizeM) implements Request {}

    /** Answered with {@link Result.Npcs}. Changes nothing. */
    record ReadNpcs(WorldKey world, List<Long> ids) implements Request {}

    /** Answered with {@link Result.Pins}. Changes nothing. */
    record ReadPins() implements Request {}

    /** Answered with {@link Result.RecordsRead}. Changes nothing. */
    record ReadRecords(RecordQuery query) implements Request {}

    /**
     * Reads an owner's save, and from now on refuses writes with a lower epoch. Answered with {@link Result.Opened}, or
     * with {@link Result.Stale} if a higher epoch has opened it.
     *
     * @param login unless zero, it becomes the character's login. If two characters of one account log in at once, at
     *     least one result lists the other's login.
     */
    record Open(Owner owner, long epoch, long login) implements Request {}

    /**
     * Replaces a save, unless this epoch has written this revision or a higher one. Answered with {@link Result.Saved}
     * either way, or with {@link Result.Stale} unless the epoch is the one that last opened it.
     *
     * @param endedLogin the number of a login that has ended, or zero. If the store still has it as the character's
     *     current login, that is cleared.
     * @param members a group's members. They replace the stored ones, which {@link Result.Opened#groups} is read from.
     * @param inventoryVersion the version of the writer's copy of the inventory
     */
    @SuppressWarnings("ArrayRecordComponent") // Never written to.
    record Save(
            Owner owner,
            long epoch,
            long revision,
            byte[] data,
            long endedLogin,
            List<Long> members,
            long inventoryVersion,
            long timeMs)
            implements Request {
        public Save withData(byte[] other) {
            return new Save(owner, epoch, revision, other, endedLogin, members, inventoryVersion, timeMs);
        }
    }

    /**
     * The last save of an owner that has stopped, and so cannot repeat it. Answered with {@link Result.Saved} if the
     * store has it or a later one, and with {@link Result.Stale} if a successor has begun without it.
     *
     * @param opened false if the store never answered the owner's {@link Open}. The save then opens as well, and is
     *     merged with what the store has.
     * @param login for a character that was not opened: the save is taken only while this is its login
     */
    record FinalSave(Save save, boolean opened, long login) implements Request {}

    /**
     * Commits a transaction, and with it a save. Answered with {@link Result.Committed}, also if this very attempt has
     * committed before. Neither takes effect if the answer is {@link Result.Repeated}, {@link Result.Refused}, or
     * {@link Result.Stale} for the save. An attempt that was refused is refused again for at least an hour.
     *
     * @param urgent whether its sender has more requests waiting for this one, so that it must not wait for a fuller batch
     */
    record Transact(StoreTransaction transaction, @Nullable Save save, boolean urgent) implements Request {
        public Transact with(StoreTransaction other) {
            return new Transact(other, save, urgent);
        }

        public Transact(StoreTransaction transaction, @Nullable Save save) {
            this(transaction, save, false);
        }
    }
}
