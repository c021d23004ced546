package dev.plesio.server.core.persistence.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the store can be asked. Each takes effect completely or not at all, may be repeated without harm unless it says
 * otherwise, and may be answered with {@link Result.Unavailable}. No text in one holds a NUL or half a surrogate pair.
 */
public sealed interface Request {
    /**
     * Finds an account's character by its name, or makes it with the proposed id; and the account too, if that is new.
     * Answered with {@link Result.Identified} or {@link Result.Banned}.
     */
    record Identify(String account, String name, long proposedId, long timeMs) implements Request {}

    /**
     * Finds the account of exactly this name, or else the oldest with another Unicode spelling of it. Answered with
     * {@link Result.Account}. Changes nothing.
     */
    record FindAccount(String account) implements Request {}

    /** Answered with {@link Result.Characters}. Changes nothing. */
    record ListCharacters(String account) implements Request {}

    /** Answered with a {@link Result.Opened} that has only the inventory. Changes nothing. */
    record Look(Owner owner) implements Request {}

    /**
     * Reads an owner's save, and from now on refuses writes with a lower epoch. Answered with {@link Result.Opened}, or
     * with {@link Result.Stale} if a higher epoch has opened it.
     *
     * @param login unless zero, it becomes the character's login. Of two that do so at once for one account, at least
     *     one is told of the other.
     */
    record Open(Owner owner, long epoch, long login) implements Request {}

    /**
     * Replaces a save, unless this epoch has written this revision or a higher one. Answered with {@link Result.Saved}
     * either way, or with {@link Result.Stale} unless the epoch is the one that last opened it.
     *
     * @param ends unless zero, a character's login that is over. If that is still its login, it has none now.
     * @param members those of a group. They replace the earlier ones, for {@link Result.Opened#groups}.
     * @param inventoryVersion that of the inventory that the writer has
     */
    @SuppressWarnings("ArrayRecordComponent") // Never written to.
    record Save(
            Owner owner,
            long epoch,
            long revision,
            byte[] data,
            long ends,
            List<Long> members,
            long inventoryVersion,
            long timeMs)
            implements Request {}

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
     */
    record Transact(StoreTransaction transaction, @Nullable Save save) implements Request {}

    /**
     * Leaves an actor's snapshot for its successor, in place of any that is there. Answered with {@link Result.Saved}.
     */
    @SuppressWarnings("ArrayRecordComponent") // Never written to.
    record Deposit(String label, byte[] data, long expiryMs) implements Request {}

    /** Reads and deletes an actor's snapshot, so it must not be repeated. Answered with {@link Result.Collected}. */
    record Collect(String label, long timeMs) implements Request {}
}
