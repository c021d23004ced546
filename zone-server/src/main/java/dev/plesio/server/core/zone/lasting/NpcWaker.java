package dev.plesio.server.core.zone.lasting;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.Envelope;
import dev.plesio.server.core.persistence.store.Request;
import dev.plesio.server.core.persistence.store.Result;
import dev.plesio.server.core.reliable.RetryTimer;
import dev.plesio.server.core.runtime.ActorAddress;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.zone.OwnedEntities;
import dev.plesio.server.core.zone.ZonePart;
import dev.plesio.server.core.zone.ZoneServices;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import java.util.stream.Collectors;

/**
 * Brings the lasting NPCs that stand in one zone into the world, and takes them out when it sleeps. It compares the
 * zone's NPCs with the store's, and asks the tracker of each one that differs to read its row.
 */
final class NpcWaker extends ZonePart {
    /** A tracker that crashes forgets the request. So without an answer, the comparison is made again. */
    private static final long RETRY_MS = 2_000;

    static final class State {
        /** The trackers that have yet to answer. */
        private final Set<ZoneKey> awaited = new LinkedHashSet<>();

        private final RetryTimer retry = new RetryTimer(RETRY_MS);

        /** When to compare, for another reason than a retry. */
        private long compareMs = StateMachine.NEVER;

        /** Whether {@link #settle} has yet to run since the last comparison. */
        private boolean unsettled;

        /** The NPCs that have been asked for, and whose positions have yet to be checked. */
        private final Set<Long> newcomers = new LinkedHashSet<>();

        /** Whether the store has been asked for a comparison that is still wanted. */
        private boolean comparing;
    }

    private final State state;
    private final ZoneStore store;
    private final OwnedEntities entities;

    NpcWaker(State state, ZoneServices services, ZoneStore store, OwnedEntities entities) {
        super(services);
        this.state = state;
        this.store = store;
        this.entities = entities;
    }

    /** Reads what the store has in the zone, after the zone's own changes. */
    void read(ObjLongConsumer<Result.AreaContents> then, long nowMs) {
        store.flush(nowMs);
        store.request(
                new Request.ReadArea(
                        key.world(), store.area(), world().terrain().tileSizeM()),
                (result, thenMs) -> then.accept((Result.AreaContents) result, thenMs),
                nowMs);
    }

    void compare(Result.AreaContents contents, long nowMs) {
        Set<Long> differing = new LinkedHashSet<>(contents.npcs().keySet());
        for (EntityState npc : lasting()) {
            if (!differing.remove(npc.id())) {
                differing.add(npc.id());
            } else if (npc.gameplay().refs().placedMs() != 0) {
                state.newcomers.add(npc.id());
            }
        }
        // This zone may have owned those just beyond its border until it crashed, and the neighbour would not know.
        Map<ZoneKey, List<Long>> beyond = new LinkedHashMap<>();
        contents.npcs().forEach((id, position) -> {
            if (!store.area().contains(position) && differing.remove(id)) {
                beyond.computeIfAbsent(world().grid().zoneAt(position).in(key.world()), zone -> new ArrayList<>())
                        .add(id);
            }
        });
        beyond.forEach((zone, ids) -> ActorMessage.ForSaves.batchesOf(ids)
                .forEach(batch -> endpoint.send(
                        new Envelope(new ActorAddress.OfZone(zone), new ActorMessage.NpcsAsleep(batch)), nowMs)));
        state.awaited.clear();
        wake(differing, nowMs);
    }

    /** Wakes those of these NPCs that the zone does not have. */
    void wakeMissing(List<Long> ids, long nowMs) {
        wake(ids.stream().filter(id -> !entities.owns(id)).toList(), nowMs);
    }

    /** Has the trackers of these NPCs read their rows. */
    private void wake(Collection<Long> ids, long nowMs) {
        Map<ZoneKey, List<Long>> byTracker = ids.stream()
                .collect(Collectors.groupingBy(environment::trackerOf, LinkedHashMap::new, Collectors.toList()));
        byTracker.forEach((tracker, tracked) -> {
            List<List<Long>> batches = ActorMessage.ForSaves.batchesOf(tracked);
            for (int i = 0; i < batches.size(); i++) {
                ActorMessage.Content wake =
                        new ActorMessage.WakeNpcs(batches.get(i), i == batches.size() - 1 ? key : null);
                endpoint.send(new Envelope(new ActorAddress.OfZone(tracker), wake), nowMs);
            }
        });
        state.newcomers.addAll(ids);
        state.awaited.addAll(byTracker.keySet());
        state.unsettled = true;
        state.retry.start(nowMs);
    }

    void onWoken(ZoneKey tracker) {
        state.awaited.remove(tracker);
    }

    /** Returns true once, when all trackers have answered. */
    boolean settle() {
        if (!state.unsettled || !state.awaited.isEmpty()) {
            return false;
        }
        state.unsettled = false;
        state.retry.answered();
        state.retry.stop();
        return true;
    }

    /** Call when every door and wall is in place. An NPC that has come back inside a new one steps out of it. */
    void checkNewcomers(long nowMs) {
        if (!state.unsettled && !state.newcomers.isEmpty()) {
            state.newcomers.forEach(id -> entities.applyUnasked(id, npc -> stepOut(npc, nowMs), nowMs, nowMs));
            state.newcomers.clear();
        }
    }

    void compareBy(long timeMs) {
        state.compareMs = Math.min(state.compareMs, timeMs);
    }

    /** The store's answer does not follow a migration. */
    void resume(long nowMs) {
        if (state.comparing) {
            compareBy(nowMs);
        }
    }

    void sleep(long nowMs) {
        state.comparing = false;
        state.newcomers.clear();
        state.awaited.clear();
        state.unsettled = false;
        state.retry.stop();
        state.compareMs = StateMachine.NEVER;
        lasting().forEach(npc -> entities.dismiss(npc, nowMs));
    }

    void wake(long nowMs) {
        if (dueMs() <= nowMs) {
            state.compareMs = StateMachine.NEVER;
            state.retry.backOff();
            state.retry.stop();
            state.comparing = true;
            read(
                    (contents, thenMs) -> {
                        if (state.comparing) {
                            state.comparing = false;
                            compare(contents, thenMs);
                        }
                    },
                    nowMs);
        }
    }

    long dueMs() {
        return Math.min(state.compareMs, state.retry.dueMs());
    }

    private RuleEntity stepOut(RuleEntity npc, long nowMs) {
        Vec3 position = npc.track().positionAt(nowMs);
        boolean isSolid = config.game().kinds().shapeOf(npc.gameplay()) != null;
        if (npc.gameplay().refs().placedMs() == 0 && (isSolid || !Footings.isInSolid(world().terrain(), position))) {
            return npc;
        }
        RuleEntity placed =
                npc.with(npc.gameplay().refs().placedAt(0)).with(npc.gameplay().timers());
        Vec3 open = Footings.nearestOpen(world().terrain(), position);
        return open.equals(position)
                ? placed
                : ruleRunner.perform("the return of a lasting NPC", placed, (zone, self) -> self.teleport(open), nowMs);
    }

    private List<EntityState> lasting() {
        return entities.states().filter(environment::lasts).toList();
    }
}
