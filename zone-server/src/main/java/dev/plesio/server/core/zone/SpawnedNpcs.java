package dev.plesio.server.core.zone;

import dev.plesio.game.Answer;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.rules.runtime.Quotas;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.zone.handoff.EntityTracker;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The NPCs that one zone has spawned, wherever they are now. Each has an {@link EntityTracker}, as a player's avatar
 * does.
 */
final class SpawnedNpcs extends ZonePart {
    private static final int MAX_NPCS = 20_000;

    /** A zone reports each of its entities every ten seconds. After this long without a report, it is probed. */
    private static final long SILENCE_MS = 25_000;

    /** All that migrates with the zone. */
    public static final class State {
        private final Long2ObjectMap<Npc> byId = new Long2ObjectLinkedOpenHashMap<>();

        /** No tracker is due before this. */
        private long dueMs = StateMachine.NEVER;
    }

    private static final class Npc {
        final long id;
        final EntityTracker.State tracker = new EntityTracker.State();

        /** When its zone is to be probed, unless that reports first. */
        long probeMs;

        /** The earlier of that and the tracker's next retry, so that a wake-up need not look into every tracker. */
        long dueMs;

        Npc(long id, long probeMs) {
            this.id = id;
            this.probeMs = probeMs;
        }
    }

    private final State state;

    /** This zone's key in the node's quotas. It is not {@code this}, so that the quotas keep no zone in memory. */
    private final transient Object quotaKey = new Object();

    SpawnedNpcs(State state, ZoneServices services) {
        super(services);
        this.state = state;
    }

    /** Returns false if the zone or its node has reached its limit of NPCs. */
    boolean spawn(EntityState entity, long nowMs) {
        if (state.byId.size() >= MAX_NPCS || !hasRoomOnNode(nowMs)) {
            counters.count(Counters.Event.SPAWNS_REFUSED);
            return false;
        }
        Npc npc = new Npc(entity.id(), nowMs + SILENCE_MS);
        state.byId.put(entity.id(), npc);
        update(npc, tracker -> tracker.place(entity, nowMs));
        return true;
    }

    /** Sends a message to an NPC's rules. */
    void forward(ActorMessage.ForRule content, long nowMs) {
        Npc npc = state.byId.get(content.entity());
        if (npc == null) {
            endpoint.bounce(content, Answer.Outcome.GONE, nowMs);
        } else {
            update(npc, tracker -> tracker.forward(content, nowMs));
        }
    }

    /**
     * Takes a zone's report, and returns the NPC's last state if it has now left the world. An unknown NPC was spawned
     * before this zone slept or restarted, and is removed.
     */
    Optional<EntityState> receive(ToZone.NpcReport message, long nowMs) {
        Npc npc = state.byId.get(message.id());
        if (npc == null) {
            if (message.report() instanceof ToPlayer.Here here) {
                EntityState orphan = here.entity();
                bus.toZone(orphan.zone(), new ToZone.Remove(message.id(), orphan.epoch(), null));
            }
            return Optional.empty();
        }
        npc.probeMs = nowMs + SILENCE_MS;
        EntityTracker tracker = trackerOf(npc);
        tracker.receive(message.report(), nowMs);
        if (tracker.isInWorld()) {
            schedule(npc, tracker);
            return Optional.empty();
        }
        state.byId.remove(message.id());
        return Optional.ofNullable(tracker.entity());
    }

    /** The last reported state of each. */
    Stream<EntityState> all() {
        return state.byId.values().stream()
                .flatMap(npc -> Stream.ofNullable(trackerOf(npc).entity()));
    }

    void removeAll(long nowMs) {
        state.byId.values().forEach(npc -> update(npc, tracker -> tracker.remove(nowMs)));
    }

    /** Call when a node has been lost. */
    void recheck(long nowMs) {
        state.byId.values().forEach(npc -> update(npc, tracker -> tracker.recheck(nowMs)));
    }

    /** Call after a migration. */
    void resume(long nowMs) {
        state.byId.values().forEach(npc -> update(npc, tracker -> tracker.resume(nowMs)));
    }

    void wake(long nowMs) {
        reportSize(nowMs);
        if (state.dueMs > nowMs) {
            return;
        }
        state.dueMs = StateMachine.NEVER;
        for (Npc npc : state.byId.values()) {
            if (npc.dueMs <= nowMs) {
                update(npc, tracker -> {
                    tracker.retryIfDue(nowMs);
                    if (npc.probeMs <= nowMs) {
                        npc.probeMs = nowMs + EntityTracker.RETRY_MS;
                        tracker.probe();
                    }
                });
            }
            state.dueMs = Math.min(state.dueMs, npc.dueMs);
        }
    }

    long dueMs() {
        return state.dueMs;
    }

    boolean isEmpty() {
        return state.byId.isEmpty();
    }

    /** A tracker has nothing of its own besides its state, so none is kept between calls. */
    private EntityTracker trackerOf(Npc npc) {
        return new EntityTracker(npc.tracker, npc.id, bus, endpoint, counters);
    }

    private void update(Npc npc, Consumer<EntityTracker> change) {
        EntityTracker tracker = trackerOf(npc);
        change.accept(tracker);
        schedule(npc, tracker);
    }

    private void schedule(Npc npc, EntityTracker tracker) {
        npc.dueMs = Math.min(tracker.retryMs(), npc.probeMs);
        state.dueMs = Math.min(state.dueMs, npc.dueMs);
    }

    private boolean hasRoomOnNode(long nowMs) {
        reportSize(nowMs);
        return state.byId.size() < Quotas.RESERVED_NPCS || counters.quotas().hasRoomForNpcs(nowMs);
    }

    private void reportSize(long nowMs) {
        if (state.byId.size() >= Quotas.RESERVED_NPCS) {
            counters.quotas().reportNpcs(quotaKey, state.byId.size(), nowMs);
        }
    }
}
