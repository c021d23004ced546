package dev.plesio.server.core.zone;

import dev.plesio.protocol.terrain.Patch;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.recovery.ChangedRecords;
import dev.plesio.server.core.recovery.ReceivedMessages;
import dev.plesio.server.core.recovery.Recoverable;
import dev.plesio.server.core.zone.handoff.OutgoingHandoffs;
import dev.plesio.server.core.zone.lasting.ZonePersistence;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What a zone needs to continue after a crash, as the records of a checkpoint: whether its game runs, its doors, the
 * NPCs that it owns or has recently owned, and where those that it tracks have gone.
 *
 * <p>An NPC comes back under its old epoch, so its tracker can still tell that a copy elsewhere is newer. Avatars are
 * left out: their trackers and connections have newer states than a checkpoint would, and put those on top.
 */
public final class ZoneCheckpoint extends ZonePart implements Recoverable {

    /** An NPC's record has its id for a key, its tracker's has a negative one, and doors count up from this. */
    static final long ACTIVATION = 0;

    /** The kinds of record. */
    public sealed interface Entry {}

    /** @param succeeded the start rules that need not run again */
    record Activation(long startedMs, boolean started, boolean pinned, List<Integer> succeeded) {}

    private record Game(Activation activation, List<String> firstStarts) implements Entry {}

    private record Door(long key, ActorMessage.TerrainChange change) implements Entry {}

    private record Owned(EntityState npc) implements Entry {}

    /** What became of an NPC that has left. */
    private record Departed(long id, ToPlayer.Report fate) implements Entry {}

    /** An NPC that this zone tracks and does not own, as last reported. */
    private record Tracked(EntityState npc) implements Entry {}

    /**
     * The parts of the zone that have records.
     *
     * @param changeDoor does what a rule's change of a door does
     * @param load does what follows the start rules
     */
    record Parts(
            ZoneActivation activation,
            ZonePersistence persistence,
            OwnedEntities entities,
            OutgoingHandoffs handoffs,
            SpawnedNpcs spawnedNpcs,
            ObjLongConsumer<ActorMessage.TerrainChange> changeDoor,
            LongConsumer load,
            LongConsumer watchNeighbours) {}

    static final class State {
        /** The key of the latest change on these tiles. */
        private final Map<Patch, Long> doorKeys = new LinkedHashMap<>();

        private final Map<Long, Door> doors = new LinkedHashMap<>();
        private long lastDoorKey = ACTIVATION;
    }

    private final State state;
    private final Parts parts;

    ZoneCheckpoint(State state, ZoneServices services, Parts parts) {
        super(services);
        this.state = state;
        this.parts = parts;
    }

    static long trackerKey(long npc) {
        return ~npc;
    }

    /** Notes a rule's change of a door. A default does not replace a persistent change, as in the zone's save. */
    void onDoorChanged(ActorMessage.TerrainChange change) {
        Patch tiles = change.patch().opened();
        Door old = state.doors.get(state.doorKeys.getOrDefault(tiles, ACTIVATION));
        if (old != null) {
            if (change.persistence() == ActorMessage.Persistence.DEFAULT
                    && old.change.persistence() == ActorMessage.Persistence.PERSISTENT) {
                return;
            }
            state.doors.remove(old.key);
            changes.critical(old.key);
        }
        long doorKey = ++state.lastDoorKey;
        state.doorKeys.put(tiles, doorKey);
        state.doors.put(doorKey, new Door(doorKey, change));
        changes.critical(doorKey);
    }

    void onSleep() {
        state.doors.keySet().forEach(changes::critical);
        state.doors.clear();
        state.doorKeys.clear();
    }

    @Override
    public ChangedRecords changes() {
        return changes;
    }

    @Override
    public void forEachKey(LongConsumer action) {
        action.accept(ACTIVATION);
        state.doors.keySet().forEach(action::accept);
        parts.entities.all().stream()
                .filter(owned -> owned.entity.isNpc())
                .forEach(owned -> action.accept(owned.entity.id()));
        parts.handoffs.departures().stream()
                .filter(departure -> NpcIds.isNpc(departure.id()))
                .forEach(departure -> action.accept(departure.id()));
        parts.spawnedNpcs.all().forEach(npc -> action.accept(trackerKey(npc.id())));
    }

    @Override
    public @Nullable Entry record(long recordKey) {
        if (recordKey == ACTIVATION) {
            Activation activation = parts.activation.record();
            return activation == null ? null : new Game(activation, parts.persistence.unsavedFirstStarts());
        } else if (NpcIds.isNpc(recordKey)) {
            return npcRecord(recordKey);
        } else if (recordKey > 0) {
            return state.doors.get(recordKey);
        }
        long id = trackerKey(recordKey);
        EntityState tracked = parts.entities.find(id) == null ? parts.spawnedNpcs.find(id) : null;
        return tracked == null ? null : new Tracked(tracked);
    }

    /** The doors come before the NPCs, which would otherwise search for their paths again at each. */
    @Override
    public void recover(List<Object> records, long nowMs) {
        for (Object record : records) {
            if (record instanceof Game game) {
                parts.activation.recover(game.activation, nowMs);
                parts.persistence.recoverFirstStarts(game.firstStarts);
            } else if (record instanceof Door door) {
                parts.changeDoor.accept(door.change, nowMs);
            } else if (record instanceof Departed departed) {
                parts.handoffs.recover(departed.id, departed.fate, nowMs);
            } else if (record instanceof ReceivedMessages.Last last) {
                endpoint.recover(last.sender(), last.number(), nowMs);
            }
        }
        if (parts.activation.isStarted()) {
            parts.load.accept(nowMs);
        }
        for (Object record : records) {
            if (record instanceof Owned owned) {
                recoverOwned(owned.npc, nowMs);
            } else if (record instanceof Tracked tracked && !environment.lasts(tracked.npc)) {
                parts.activation.scheduleSleep(nowMs);
                parts.spawnedNpcs.recover(tracked.npc, 0, nowMs);
            }
        }
        if (!parts.entities.isEmpty()) {
            parts.watchNeighbours.accept(nowMs);
        }
        parts.entities.dueBy(nowMs + 1);
    }

    private @Nullable Entry npcRecord(long id) {
        OwnedEntity owned = parts.entities.find(id);
        if (owned != null) {
            return new Owned(owned.toTransferState());
        }
        return parts.handoffs.fateOf(id, 0) instanceof ToPlayer.Report fate ? new Departed(id, fate) : null;
    }

    /**
     * A tracker elsewhere may know better, and so hears of the NPC before that can do anything. So does the tracker of
     * a lasting NPC, since the store decides whether that exists.
     */
    private void recoverOwned(EntityState npc, long nowMs) {
        parts.entities.admit(npc, nowMs);
        if (environment.trackerOf(npc.id()).equals(key) && !environment.lasts(npc)) {
            parts.activation.scheduleSleep(nowMs);
            parts.spawnedNpcs.recover(npc, incarnation, nowMs);
        } else {
            if (environment.lasts(npc)) {
                parts.activation.scheduleSleep(nowMs);
            }
            parts.entities.reportFate(npc.id(), npc.epoch(), nowMs);
        }
    }
}
