package dev.plesio.server.core.zone.lasting;

import dev.plesio.protocol.terrain.Patch;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ToAnyActor;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.zone.OwnedEntities;
import dev.plesio.server.core.zone.SpawnedNpcs;
import dev.plesio.server.core.zone.TerrainPatches;
import dev.plesio.server.core.zone.ZonePart;
import dev.plesio.server.core.zone.ZoneServices;
import dev.plesio.server.saves.v1.Saves;
import java.util.List;
import java.util.function.LongConsumer;

/**
 * Loads what lasts in a zone when it starts, and saves it as it changes. In an instance, or if the game has nothing that
 * lasts in zones, it asks the store only for pins and transactions.
 */
public final class ZonePersistence extends ZonePart {
    private enum Stage {
        ASLEEP,
        /** Waits for the store to say what is in the zone. */
        READING,
        /** The doors are set, and the NPCs' trackers are placing them. */
        WAKING,
        LOADED
    }

    public static final class State {
        private final ZoneStore.State store = new ZoneStore.State();
        private final SavedNpcs.State npcs = new SavedNpcs.State();
        private final NpcWaker.State waker = new NpcWaker.State();
        private final SavedGround.State ground = new SavedGround.State();
        private final InventoryViewers.State viewers = new InventoryViewers.State();
        private Stage stage = Stage.ASLEEP;

        /** Whether something must be written at the end of this step, and not within the save interval. */
        private boolean urgent;
    }

    private final State state;
    private final ZoneStore store;
    private final SavedNpcs npcs;
    private final NpcWaker waker;
    private final SavedGround ground;
    private final InventoryViewers viewers;
    private final SpawnedNpcs spawnedNpcs;
    private final boolean saves;

    /** @param onSpawned is given the time when an NPC that does not last has appeared without a rule here */
    public ZonePersistence(
            State state,
            ZoneServices services,
            OwnedEntities entities,
            SpawnedNpcs spawnedNpcs,
            TerrainPatches terrainPatches,
            LongConsumer onSpawned) {
        super(services);
        this.state = state;
        this.saves = environment.hasSaves();
        this.spawnedNpcs = spawnedNpcs;
        this.store = new ZoneStore(state.store, services, this::takeChanges);
        this.viewers = new InventoryViewers(state.viewers, services, spawnedNpcs);
        this.npcs = new SavedNpcs(state.npcs, services, store, spawnedNpcs, viewers, onSpawned);
        this.waker = new NpcWaker(state.waker, services, store, entities);
        this.ground = new SavedGround(state.ground, services, store.area(), terrainPatches);
    }

    /** The zone's game has started. */
    public void start(long nowMs) {
        state.stage = saves ? Stage.READING : Stage.LOADED;
        if (saves) {
            waker.read(this::load, nowMs);
        }
    }

    /** The lasting NPCs that are in the zone leave the world. */
    public void sleep(long nowMs) {
        state.stage = Stage.ASLEEP;
        if (saves) {
            waker.sleep(nowMs);
        } else {
            ground.forgetFirstStarts();
        }
    }

    /** Whether the zone has started, and all its lasting doors and NPCs are in place. */
    public boolean isLoaded() {
        return state.stage == Stage.LOADED;
    }

    /** Whether the zone has started, and nothing that it has yet to load could block a player. */
    public boolean knowsDoors() {
        return isLoaded()
                || (state.stage != Stage.ASLEEP && !config.game().persistence().hasObstacles());
    }

    /** Returns whether the loading has just ended. Call it when the zone has handled its own messages. */
    public boolean finishLoading() {
        if (!waker.settle() || state.stage != Stage.WAKING) {
            return false;
        }
        state.stage = Stage.LOADED;
        return true;
    }

    /** Runs the first-start rules that are due, once the zone has loaded. Returns false if one has failed. */
    public boolean runFirstStarts(long nowMs) {
        state.urgent |= saves && isLoaded();
        return !isLoaded() || ground.runFirstStarts(saves, nowMs);
    }

    /** Ends each step of the zone. What one step has changed is written together, so a wall never lacks its door. */
    public void endStep(long nowMs) {
        if (saves && isLoaded()) {
            waker.checkNewcomers(nowMs);
            npcs.checkTerrain(nowMs);
        }
        flushIfUrgent(nowMs);
    }

    /** A rule has spawned an NPC here. */
    public void onSpawned(long id, long nowMs) {
        if (saves) {
            npcs.update(id, nowMs);
        }
    }

    /** Passes a zone's report on to the NPC's tracker. */
    public void receive(ToZone.NpcReport message, long nowMs) {
        if (!saves) {
            spawnedNpcs.receive(message, nowMs);
        } else if (spawnedNpcs.find(message.id()) != null || !npcs.takeUnknown(message.report(), nowMs)) {
            spawnedNpcs
                    .receive(message, nowMs)
                    .ifPresentOrElse(last -> npcs.onLeft(last, nowMs), () -> npcs.update(message.id(), nowMs));
        }
    }

    /** Passes a message on to an NPC's tracker, once it is known whether the NPC is in the world. */
    public void forward(ActorMessage.ForRule content, long nowMs) {
        boolean isLoading = state.stage == Stage.READING || state.stage == Stage.WAKING;
        boolean mayWait = saves && (spawnedNpcs.find(content.entity()) == null || npcs.holdsFor(content.entity()));
        if (!mayWait || !npcs.hold(content, isLoading)) {
            spawnedNpcs.forward(content, nowMs);
        }
    }

    public void receive(ToZone.ViewInventory request, long nowMs) {
        viewers.renew(request, nowMs);
    }

    public void receive(ToAnyActor.StoreReply storeReply, long nowMs) {
        store.receive(storeReply, nowMs);
    }

    public void receive(ActorMessage.InventoryUpdate update, long nowMs) {
        npcs.onInventory(update.entity(), update.inventory(), nowMs);
    }

    public void receive(ActorMessage.ForSaves content, long nowMs) {
        if (content instanceof ActorMessage.WakeNpcs wake) {
            npcs.wake(wake);
        } else if (content instanceof ActorMessage.NpcsWoken woken) {
            waker.onWoken(woken.tracker());
        } else if (content instanceof ActorMessage.NpcsAsleep asleep) {
            wakeMissing(asleep.ids(), nowMs);
        } else if (content instanceof ActorMessage.WatchNpc watch) {
            npcs.watch(watch.id(), nowMs);
        } else if (content instanceof ActorMessage.NpcCommitted committed) {
            npcs.check(committed.id(), committed.spawned());
        }
    }

    /**
     * A first start is saved after its transactions, so that a crash between them runs the rule again. Only a
     * transaction that needs an NPC's row waits for that save.
     */
    public void transact(ActorMessage.Transact transact, long nowMs) {
        if (!ground.hasUnsavedFirstStarts() || transact.transaction().needsNpcRows()) {
            flushIfUrgent(nowMs);
        }
        store.transact(transact, nowMs);
    }

    public void read(ActorMessage.ReadRecords read, long nowMs) {
        store.read(read, nowMs);
    }

    /** Returns the patch that a rule's change of a door leads to. A saved door overrides a start rule's. */
    public Patch resolve(ActorMessage.TerrainChange terrainChange) {
        return ground.resolve(terrainChange);
    }

    /** A rule's change of a door has taken effect. */
    public void onPatched(ActorMessage.TerrainChange terrainChange) {
        if (saves && terrainChange.persistence() == ActorMessage.Persistence.PERSISTENT) {
            state.urgent |= ground.saveDoor(terrainChange);
        }
    }

    public void setPinned(boolean pinned) {
        state.urgent |= !key.world().isInstance() && ground.savePinned(pinned);
    }

    /** Reads whether the zone is pinned, and if so gives the task the time. It is too late once a rule has decided. */
    public void loadPin(LongConsumer ifPinned, long nowMs) {
        if (!ground.knowsPin()) {
            waker.read(
                    (contents, thenMs) -> {
                        if (ground.loadPin(contents)) {
                            ifPinned.accept(thenMs);
                        }
                    },
                    nowMs);
        }
    }

    /** A node has been lost, and with it perhaps a tracker, or the outcome of a transaction. */
    public void recheck(long nowMs) {
        if (saves && state.stage != Stage.ASLEEP) {
            waker.compareBy(nowMs);
        }
    }

    public void wake(long nowMs) {
        store.wake(nowMs);
        npcs.wake(ids -> wakeMissing(ids, nowMs), nowMs);
        waker.wake(nowMs);
        viewers.expire(nowMs);
    }

    public long dueMs() {
        return Math.min(store.dueMs(), Math.min(npcs.dueMs(), waker.dueMs()));
    }

    /** The first-start rules that have run, if the store does not keep them. */
    public List<String> unsavedFirstStarts() {
        return saves ? List.of() : ground.firstStarts();
    }

    public void recoverFirstStarts(List<String> names) {
        ground.recoverFirstStarts(names);
    }

    public void prepareToMigrate() {
        store.prepareToMigrate();
    }

    /** After a migration, asks the store again for what it had not answered. */
    public void resume(long nowMs) {
        store.resume(nowMs);
        if (state.stage == Stage.READING) {
            waker.read(this::load, nowMs);
        }
        waker.resume(nowMs);
        npcs.sendRound(nowMs);
    }

    public void stop(long nowMs) {
        store.stop(nowMs);
    }

    public boolean isIdle() {
        return store.isIdle() && npcs.isIdle();
    }

    /** Whether another actor has claimed the zone's save. This one must then stop. */
    public boolean isLost() {
        return store.isLost();
    }

    /** A zone that sleeps finds them when it starts. */
    private void wakeMissing(List<Long> ids, long nowMs) {
        if (state.stage != Stage.ASLEEP && !ids.isEmpty()) {
            waker.wakeMissing(ids, nowMs);
        }
    }

    private void flushIfUrgent(long nowMs) {
        if (npcs.takeUrgent() || state.urgent) {
            state.urgent = false;
            store.flush(nowMs);
        }
        npcs.sendRequests(nowMs);
    }

    private void load(Result.AreaContents contents, long nowMs) {
        if (state.stage == Stage.READING) {
            state.stage = Stage.WAKING;
            ground.load(contents, nowMs);
            waker.compare(contents, nowMs);
        }
    }

    private void takeChanges(Saves.Zone.Builder save, long nowMs) {
        npcs.takeChanges(save, isLoaded(), nowMs);
        ground.takeChanges(save);
    }
}
