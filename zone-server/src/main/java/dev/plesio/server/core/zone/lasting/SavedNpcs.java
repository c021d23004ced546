package dev.plesio.server.core.zone.lasting;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.SaveCodec;
import dev.plesio.server.core.persistence.StatePatches;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.zone.SpawnedNpcs;
import dev.plesio.server.core.zone.ZonePart;
import dev.plesio.server.core.zone.ZoneServices;
import dev.plesio.server.saves.v1.Saves;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the NPCs that one zone tracks in step with their rows. The store decides whether one exists, since a
 * transaction can create or remove it there. So whatever makes an NPC doubtful, the remedy is to {@link #check} its row:
 * its zone has started, a transaction has committed, or a copy has turned up after a crash of this zone.
 */
final class SavedNpcs extends ZonePart {
    /** A transaction's sender may crash before it tells the outcome. So its NPCs are checked this often... */
    private static final long WATCH_EVERY_MS = 5_000;

    /** ...and for this long, by when it has failed or has been sent to the store. */
    private static final long WATCH_FOR_MS = 30_000;

    static final int MAX_HELD = 4_096;

    static final class State {
        private final NpcChanges.State changes = new NpcChanges.State();
        private final WakeAnswers.State answers = new WakeAnswers.State();

        /** What to ask the store next. */
        private Round next = new Round();

        /** What it has been asked. After a migration it is asked again. */
        private @Nullable Round current;

        /** When each NPC is checked for the last time. */
        private final Map<Long, Long> watched = new LinkedHashMap<>();

        private long watchMs = StateMachine.NEVER;
        private boolean urgent;
    }

    /** Some rows to read, after all earlier changes are written, and whom to tell when that is done. */
    private static final class Round {
        final Set<Long> ids = new LinkedHashSet<>();

        /** The states that some of these NPCs are to have, unless their rows have newer ones. */
        final Map<Long, EntityState> copies = new LinkedHashMap<>();

        /** Those that a zone has asked for, since it lacks them or should not have them. */
        final Set<Long> asked = new LinkedHashSet<>();

        /** The zones that have asked. */
        final Set<ZoneKey> waking = new LinkedHashSet<>();

        /** Messages for NPCs that may be about to be found. */
        final List<ActorMessage.ForRule> held = new ArrayList<>();

        /** The NPCs that have fallen asleep, by the zone that they stand in. */
        final Map<ZoneKey, List<Long>> asleep = new LinkedHashMap<>();
    }

    private final State state;
    private final ZoneStore store;
    private final SpawnedNpcs spawnedNpcs;
    private final InventoryViewers viewers;
    private final LongConsumer onSpawned;
    private final NpcChanges rows;
    private final WakeAnswers answers;
    private final SaveCodec saveCodec;

    SavedNpcs(
            State state,
            ZoneServices services,
            ZoneStore store,
            SpawnedNpcs spawnedNpcs,
            InventoryViewers viewers,
            LongConsumer onSpawned) {
        super(services);
        this.state = state;
        this.store = store;
        this.spawnedNpcs = spawnedNpcs;
        this.viewers = viewers;
        this.onSpawned = onSpawned;
        this.rows = new NpcChanges(state.changes, services, spawnedNpcs);
        this.answers = new WakeAnswers(state.answers, services, spawnedNpcs);
        this.saveCodec = new SaveCodec(config, config.game().log(), counters);
    }

    /** An NPC has been spawned or reported. It may have changed to a kind that lasts, or to one that does not. */
    void update(long id, long nowMs) {
        EntityState npc = spawnedNpcs.find(id);
        if (npc != null && environment.lasts(npc)) {
            if (!rows.has(id)) {
                rows.add(id, null);
                state.urgent = true;
            }
            if (rows.update(npc)) {
                store.changed(nowMs);
            }
        } else if (rows.has(id)) {
            end(id, Saves.Zone.Fate.FATE_UNSAVED);
            onSpawned.accept(nowMs);
        }
    }

    /** An NPC has left the world, since it was removed or its zone has fallen asleep. */
    void onLeft(EntityState last, long nowMs) {
        if (!rows.has(last.id())) {
            return;
        }
        if (last.gameplay().isRemoved()) {
            end(last.id(), Saves.Zone.Fate.FATE_REMOVED);
        } else if (!environment.lasts(last)) {
            end(last.id(), Saves.Zone.Fate.FATE_UNSAVED);
        } else {
            rows.putToSleep(last, nowMs);
            viewers.closeAll(last.id());
            ZoneKey zone =
                    world().grid().zoneAt(last.track(world()).positionAt(nowMs)).in(key.world());
            state.next.asleep.computeIfAbsent(zone, unused -> new ArrayList<>()).add(last.id());
            state.urgent = true;
        }
    }

    /** Takes a report on an NPC that this zone tracked before it crashed. Returns false unless the NPC lasts. */
    boolean takeUnknown(ToPlayer report, long nowMs) {
        if (report instanceof ToPlayer.Here here && environment.lasts(here.entity())) {
            check(here.entity().id(), here.entity());
            return true;
        }
        EntityState last = report instanceof ToPlayer.Gone gone ? gone.last() : null;
        if (last != null && environment.lasts(last) && last.gameplay().isRemoved()) {
            end(last.id(), Saves.Zone.Fate.FATE_REMOVED);
        }
        return false;
    }

    void wake(ActorMessage.WakeNpcs request) {
        state.next.ids.addAll(request.ids());
        state.next.asked.addAll(request.ids());
        if (request.replyTo() != null) {
            state.next.waking.add(request.replyTo());
        }
    }

    /** Reads an NPC's row at the end of this step, and brings the world in line with it. */
    void check(long id, @Nullable EntityState copy) {
        state.next.ids.add(id);
        if (copy != null) {
            state.next.copies.merge(id, copy, (old, next) -> next.isAtLeast(old) ? next : old);
        }
    }

    /**
     * Holds a message for an unknown NPC that may be in the world all the same, as after a crash. Returns false if it
     * is known not to be.
     */
    boolean hold(ActorMessage.ForRule content, boolean isLoading) {
        long id = content.entity();
        boolean isDoubtful =
                isLoading || state.next.ids.contains(id) || (state.current != null && state.current.ids.contains(id));
        if (!isDoubtful || state.next.held.size() >= MAX_HELD) {
            return false;
        }
        state.next.ids.add(id);
        return state.next.held.add(content);
    }

    /** Whether later messages must wait too, so that they keep their order. */
    boolean holdsFor(long id) {
        return Stream.of(state.current, state.next)
                .anyMatch(round -> round != null && !round.held.isEmpty() && round.ids.contains(id));
    }

    void watch(long id, long nowMs) {
        state.watched.put(id, nowMs + WATCH_FOR_MS);
        state.watchMs = Math.min(state.watchMs, nowMs + WATCH_EVERY_MS);
    }

    void onInventory(long id, Inventory inventory, long nowMs) {
        if (spawnedNpcs.updateInventory(id, inventory, nowMs)) {
            viewers.changed(id, inventory);
        }
    }

    /** Call after each step of a zone that has loaded. */
    void checkTerrain(long nowMs) {
        if (rows.noteTerrain()) {
            store.changed(nowMs);
        }
    }

    /** Whether an NPC has appeared or left since the last call. That is written at once. */
    boolean takeUrgent() {
        boolean urgent = state.urgent;
        state.urgent = false;
        return urgent;
    }

    void takeChanges(Saves.Zone.Builder save, boolean knowsDoors, long nowMs) {
        rows.takeChanges(save, knowsDoors, nowMs);
    }

    /** Sends the answers that are due, and starts the next round unless one is under way. */
    void sendRequests(long nowMs) {
        answers.send(nowMs);
        if (state.current == null && !(state.next.ids.isEmpty() && state.next.asleep.isEmpty())) {
            state.current = state.next;
            state.next = new Round();
            sendRound(nowMs);
        }
    }

    /** Asks the store for the current round, if there is one. */
    void sendRound(long nowMs) {
        Round round = state.current;
        if (round == null) {
            return;
        }
        if (environment.hasSaves()) {
            store.flush(nowMs);
        }
        for (List<Long> ids : ActorMessage.ForSaves.batchesOf(round.ids)) {
            store.request(
                    new Request.ReadNpcs(key.world(), ids),
                    (result, thenMs) -> ((Result.Npcs) result).npcs().forEach(row -> reconcile(row, round, thenMs)),
                    nowMs);
        }
        store.afterRequests(thenMs -> finish(round, thenMs), nowMs);
    }

    /** @param lookFor is given the watched NPCs that are to stand in this zone, and that another one tracks */
    void wake(Consumer<List<Long>> lookFor, long nowMs) {
        if (state.watchMs > nowMs) {
            return;
        }
        // While the store is unavailable, reads would only pile up, and the transactions are waiting too.
        if (state.current == null) {
            Map<Boolean, List<Long>> byTrackedHere = state.watched.keySet().stream()
                    .collect(Collectors.partitioningBy(
                            id -> environment.trackerOf(id).equals(key)));
            state.next.ids.addAll(byTrackedHere.get(true));
            lookFor.accept(byTrackedHere.get(false));
            state.watched.values().removeIf(untilMs -> untilMs <= nowMs);
        }
        state.watchMs = state.watched.isEmpty() ? StateMachine.NEVER : nowMs + WATCH_EVERY_MS;
    }

    long dueMs() {
        return state.watchMs;
    }

    boolean isIdle() {
        return state.watchMs == StateMachine.NEVER && state.current == null;
    }

    private void reconcile(Result.StoredNpc row, Round round, long nowMs) {
        long id = row.id();
        Saves.Zone.Npc saved = row.saved();
        // A copy that has turned up since the row was asked for counts too, or the row would become a second one.
        EntityState copy = state.next.copies.getOrDefault(id, round.copies.get(id));
        boolean wasTracked = spawnedNpcs.find(id) != null;
        if (!wasTracked && row.exists() && !rows.isLeaving(id)) {
            restore(row, copy, nowMs);
        }
        EntityState npc = spawnedNpcs.find(id);
        if (copy != null && (npc == null || npc.epoch() > copy.epoch())) {
            bus.toZone(copy.zone(), new ToZone.Remove(id, copy.epoch(), null));
        }
        if (npc != null && row.removed()) {
            spawnedNpcs.remove(id, nowMs);
        } else if (npc != null && saved != null) {
            onInventory(id, row.inventory(), nowMs);
            for (Saves.Amendment statePatch : saved.getAmendmentsList()) {
                if (statePatch.getNumber() > npc.gameplay().refs().lastPatch()) {
                    spawnedNpcs.forward(
                            new ActorMessage.StatePatch(id, statePatch.getNumber(), StatePatches.pack(statePatch)),
                            nowMs);
                }
            }
            if (round.asked.contains(id)) {
                answers.await(npc, wasTracked ? spawnedNpcs.verify(id, nowMs) : 0);
            }
        }
    }

    /** An NPC that cannot be loaded, or is no longer on the map, stays in the store. */
    private void restore(Result.StoredNpc row, @Nullable EntityState copy, long nowMs) {
        Saves.Zone.Npc saved = row.saved();
        if (saved == null) {
            if (copy != null && !environment.lasts(copy)) {
                spawnedNpcs.restore(copy, row.inventory(), nowMs);
                onSpawned.accept(nowMs);
            }
            return;
        }
        boolean isNewer = copy != null
                && (copy.epoch() == saved.getEpoch()
                        ? copy.gameplay().revision() >= saved.getRevision()
                        : copy.epoch() > saved.getEpoch());
        EntityState npc = isNewer ? copy : load(saved, nowMs);
        if (npc != null) {
            spawnedNpcs.restore(npc, row.inventory(), nowMs);
            rows.add(npc.id(), saved);
        }
    }

    private @Nullable EntityState load(Saves.Zone.Npc saved, long nowMs) {
        GameplayState gameplay = saveCodec.npc(saved);
        Motion standing = SaveCodec.standing(saved.getPose(), nowMs);
        Terrain map = config.info(key.world()).terrain();
        if (gameplay == null || !map.contains(standing.position())) {
            return null;
        }
        if (saved.getFooting() == Saves.Zone.Footing.FOOTING_OFF_WALLS) {
            standing = Motion.standing(nowMs, Footings.nearestOpen(map, standing.position()))
                    .withOrientation(standing.orientation())
                    .rounded();
        } else if (saved.getFooting() == Saves.Zone.Footing.FOOTING_OPEN) {
            // Its zone checks the position, once that has its doors.
            gameplay = gameplay.with(gameplay.refs().placedAt(nowMs));
        }
        RuleEntity npc = new RuleEntity(saved.getId(), key.world(), world().track(standing), gameplay, false);
        ZoneKey zone = world().grid().zoneAt(standing.position()).in(key.world());
        return EntityState.ofNpc(npc, Math.max(nowMs, saved.getEpoch() + 1), zone, world());
    }

    private void end(long id, Saves.Zone.Fate fate) {
        rows.end(id, fate);
        viewers.closeAll(id);
        state.urgent = true;
    }

    private void finish(Round round, long nowMs) {
        state.current = null;
        round.held.forEach(content -> spawnedNpcs.forward(content, nowMs));
        // Those that have come meanwhile need not wait for another round, or a busy NPC would never catch up.
        state.next.held.removeIf(content -> {
            boolean isChecked = round.ids.contains(content.entity());
            if (isChecked) {
                spawnedNpcs.forward(content, nowMs);
            }
            return isChecked;
        });
        answers.owe(round.waking);
        answers.send(nowMs);
        // Such a zone may have started again before the rows were written, or may only border on the one that slept.
        round.asleep.forEach((zone, asleep) -> ActorMessage.ForSaves.batchesOf(asleep)
                .forEach(ids -> tell(zone, new ActorMessage.NpcsAsleep(ids), nowMs)));
    }

    private void tell(ZoneKey zone, ActorMessage.Content content, long nowMs) {
        endpoint.send(new Envelope(new ActorAddress.OfZone(zone), content), nowMs);
    }
}
