package dev.plesio.server.core.persistence.store;

import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.WorldKey;
import dev.plesio.server.records.v1.Records;
import dev.plesio.server.saves.v1.Saves;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the store answers to a {@link Request}. */
public sealed interface Result {
    record Identified(long character) implements Result {}

    /** The account may not log in, and nothing was created for it. */
    record Banned(String reason) implements Result {}

    /**
     * The names of an account's characters, oldest first.
     *
     * @param account as the store spells it; null if there is none
     */
    record Characters(@Nullable String account, List<String> names) implements Result {}

    /**
     * An owner as the store has it.
     *
     * @param data null if nothing has been saved
     * @param groups for a character, the saved groups that it is a member of
     * @param logins for a character, the current logins of all its account's characters, including its own. A banned
     *     account has none.
     */
    @SuppressWarnings("ArrayRecordComponent") // Never written to.
    record Opened(byte @Nullable [] data, Inventory inventory, List<Owner> groups, List<Login> logins)
            implements Result {}

    record Login(long character, long login) {}

    /** The write has succeeded. The inventory is null unless the store's is newer than the writer's. */
    record Saved(@Nullable Inventory inventory) implements Result {}

    /** The request's epoch does not own the save. This is the epoch that last opened it, or zero if none has. */
    record Stale(long epoch) implements Result {}

    /** The inventory of each owner but a record that the transaction names, as it is after the transaction or later. */
    record Committed(List<Held> inventories) implements Result {}

    record Held(Owner owner, Inventory inventory) {}

    /** The page is null if the read has failed. It is not repeated, since its actor's saves would wait behind it. */
    record RecordsRead(Records.@Nullable Page page) implements Result {}

    /**
     * What lasts in an area.
     *
     * @param npcs by id, the positions of those that stand in it, or within the hand-off margin of it
     * @param doors those in it and some around it, oldest first
     * @param firstStarts those whose areas overlap it
     */
    record AreaContents(Map<Long, Vec3> npcs, List<Patch> doors, List<FirstStart> firstStarts, boolean pinned)
            implements Result {}

    /** The first-start rule of this name has run in the area. */
    record FirstStart(String name, Area area) {}

    /** One for each id that was asked for. */
    record Npcs(List<StoredNpc> npcs) implements Result {}

    /**
     * An NPC as the store has it. One that the store has never heard of neither exists nor is removed.
     *
     * @param saved null unless it exists and lasts
     */
    record StoredNpc(long id, boolean exists, boolean removed, Saves.Zone.@Nullable Npc saved, Inventory inventory) {}

    /** The pinned areas of all worlds. */
    record Pins(List<Pin> pins) implements Result {}

    record Pin(WorldKey world, Area area) {}

    /** Another transaction with that key has committed. */
    record Repeated() implements Result {}

    /** The step with this index cannot be taken. */
    record Refused(int step, Shortfall shortfall) implements Result {}

    /** Why a step cannot be taken. */
    enum Shortfall {
        /** The giver does not hold so many, or that item. */
        NOT_HELD,
        /**
         * The taker's count would pass {@link Long#MAX_VALUE}, or its inventory would end past {@link
         * Inventory#MAX_BYTES}.
         */
        NO_ROOM,
        /** The giver, the taker or the owner of the transaction's save is a character that has been deleted. */
        DELETED,

        /** The NPC has been removed, or is to take something and has no row. */
        GONE,
        RECORD_EXISTS,
        NO_RECORD,
        /** The record's revision is not the expected one. */
        RECORD_CHANGED,
        /** The record would be deleted while it holds valuables. */
        RECORD_NOT_EMPTY,
        /** The step names an owner, and the record has another or none. */
        NOT_OWNER,
        /** The owner of a new record does not exist. */
        NO_CHARACTER,
        /** A solid entity that it spawns has not got its spot, or has lost it by waiting too long. */
        SPOT_TAKEN,
        SCORE_OVERFLOW
    }

    /** The database is unavailable, or too much is waiting for it. The request may have taken effect. */
    record Unavailable() implements Result {}
}
