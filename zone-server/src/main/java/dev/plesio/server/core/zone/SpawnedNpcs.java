package dev.plesio.server.core.zone;

import dev.plesio.game.Answer;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ReliableEndpoint;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.rules.runtime.Quotas;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.zone.handoff.EntityTracker;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The NPCs that one zone has spawned, wherever they are now. Each has a {@link EntityTracker}, as a player's avatar does. */
final class SpawnedNpcs {
    private static final int MAX_NPCS = 20_000;

    /** A zone reports each resident every ten seconds. After this long without word, it is asked. */
    private static final long SILENCE_MS = 25_000;

    private static final class TrackedNpc {
        final EntityTracker tracker;
        long heardMs;

        TrackedNpc(EntityTracker tracker, long heardMs) {
            this.tracker = tracker;
            this.heardMs = heardMs;
        }

        long dueMs() {
            return Math.min(tracker.retryMs(), heardMs + SILENCE_MS);
        }
    }

    private final MessageBus bus;
    private final ReliableEndpoint endpoint;
    private final Counters counters;
    private final Long2ObjectMap<TrackedNpc> byId = new Long2ObjectLinkedOpenHashMap<>();

    /** Stands for this brood in its node's quotas, which must not keep it in memory. */
    private final Object identity = new Object();

    private long dueMs = StateMachine.NEVER;

    SpawnedNpcs(MessageBus bus, ReliableEndpoint endpoint, Counters counters) {
        this.bus = bus;
        this.endpoint = endpoint;
        this.counters = counters;
    }

    /** Returns false if the zone or its node has its limit. */
    boolean spawn(EntityState npc, long nowMs) {
        if (byId.size() >= MAX_NPCS || !hasRoomOnNode(nowMs)) {
            counters.count(Counters.Event.SPAWNS_REFUSED);
            return false;
        }
        TrackedNpc trackedNpc = new TrackedNpc(new EntityTracker(npc.id(), bus, endpoint, counters), nowMs);
        byId.put(npc.id(), trackedNpc);
        trackedNpc.tracker.place(npc, nowMs);
        dueMs = Math.min(dueMs, trackedNpc.dueMs());
        return true;
    }

    void forward(ActorMessage.ForRule mail, long nowMs) {
        TrackedNpc trackedNpc = byId.get(mail.entity());
        if (trackedNpc == null) {
            endpoint.bounce(mail, Answer.Outcome.GONE, nowMs);
        } else {
            trackedNpc.tracker.forward(mail, nowMs);
            dueMs = Math.min(dueMs, trackedNpc.dueMs());
        }
    }

    /**
     * Returns the NPC as it was last, if it has left the world. One that this zone does not know is from before it
     * slept or restarted, and is disowned.
     */
    Optional<EntityState> hear(ToZone.NpcReport npcReport, long nowMs) {
        TrackedNpc trackedNpc = byId.get(npcReport.id());
        if (trackedNpc == null) {
            if (npcReport.news() instanceof ToPlayer.Here here) {
                bus.toZone(
                        here.entity().zone(),
                        new ToZone.Remove(npcReport.id(), here.entity().epoch(), null));
            }
            return Optional.empty();
        }
        trackedNpc.heardMs = nowMs;
        trackedNpc.tracker.hear(npcReport.news(), nowMs);
        if (trackedNpc.tracker.isInWorld()) {
            dueMs = Math.min(dueMs, trackedNpc.dueMs());
            return Optional.empty();
        }
        byId.remove(npcReport.id());
        return Optional.ofNullable(trackedNpc.tracker.entity());
    }

    /** Each as it was last heard of. */
    Stream<EntityState> all() {
        return byId.values().stream().flatMap(trackedNpc -> Stream.ofNullable(trackedNpc.tracker.entity()));
    }

    void removeAll(long nowMs) {
        byId.values().forEach(trackedNpc -> trackedNpc.tracker.remove(nowMs));
        dueMs = Math.min(dueMs, nowMs + 1);
    }

    void recheck(long nowMs) {
        byId.values().forEach(trackedNpc -> trackedNpc.tracker.recheck(nowMs));
        dueMs = Math.min(dueMs, nowMs + 1);
    }

    void wake(long nowMs) {
        reportSize(nowMs);
        if (dueMs > nowMs) {
            return;
        }
        dueMs = StateMachine.NEVER;
        for (TrackedNpc trackedNpc : byId.values()) {
            trackedNpc.tracker.retryIfDue(nowMs);
            if (trackedNpc.heardMs + SILENCE_MS <= nowMs) {
                trackedNpc.heardMs = nowMs - SILENCE_MS + EntityTracker.RETRY_MS;
                trackedNpc.tracker.inquire();
            }
            dueMs = Math.min(dueMs, trackedNpc.dueMs());
        }
    }

    long dueMs() {
        return dueMs;
    }

    boolean isEmpty() {
        return byId.isEmpty();
    }

    List<EntityTracker.Snapshot> pack() {
        return byId.values().stream()
                .map(trackedNpc -> trackedNpc.tracker.pack())
                .toList();
    }

    void unpack(List<EntityTracker.Snapshot> snapshots, long nowMs) {
        for (EntityTracker.Snapshot snapshot : snapshots) {
            TrackedNpc trackedNpc = new TrackedNpc(new EntityTracker(snapshot.id(), bus, endpoint, counters), nowMs);
            byId.put(snapshot.id(), trackedNpc);
            trackedNpc.tracker.unpack(snapshot, nowMs);
            dueMs = Math.min(dueMs, trackedNpc.dueMs());
        }
    }

    private boolean hasRoomOnNode(long nowMs) {
        reportSize(nowMs);
        return byId.size() < Quotas.RESERVED_NPCS || counters.quotas().hasRoomForNpcs(nowMs);
    }

    private void reportSize(long nowMs) {
        if (byId.size() >= Quotas.RESERVED_NPCS) {
            counters.quotas().reportNpcs(identity, byId.size(), nowMs);
        }
    }
}
