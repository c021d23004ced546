package dev.plesio.server.core.zone;

import dev.plesio.game.Answer;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.messages.ActorMessage;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.rules.runtime.Quotas;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.Schedule;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.zone.handoff.EntityTracker;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The NPCs whose ids name one zone, which as a rule has spawned them, wherever they are now. Each has an {@link EntityTracker}, as a player's avatar
 * does.
 */
public final class SpawnedNpcs extends ZonePart {
    private static final int MAX_NPCS = 20_000;

    /** A zone reports each of its entities every ten seconds. After this long without a report, it is probed. */
    private static final long SILENCE_MS = 25_000;

    /** All that migrates with the zone. */
    public static final class State {
        private final Long2ObjectMap<Npc> byId = new Long2ObjectLinkedOpenHashMap<>();
    }

    private static final class Npc extends Schedule.Item {
        final EntityTracker.State tracker = new EntityTracker.State();
        long id;

        /** When its zone is to be probed, unless that reports first. */
        long probeMs;
    }

    private final State state;

    /** When each NPC is due for a probe or a retry. It is filled again as the trackers resume after a migration. */
    private final transient Schedule<Npc> schedule = new Schedule<>();

    /** This zone's key in the node's quotas. It is not {@code this}, so that the quotas keep no zone in memory. */
    private final transient Object quotaKey = new Object();

    SpawnedNpcs(State state, ZoneServices services) {
        super(services);
        this.state = state;
        environment.setRoomForNpc(this::hasRoom);
    }

    /** Returns false if the zone or its node has reached its limit of NPCs. */
    boolean spawn(RuleEntity spawned, long nowMs) {
        if (!hasRoom(nowMs)) {
            counters.count(Counters.Event.SPAWNS_REFUSED);
            return false;
        }
        EntityState entity = environment.newNpc(spawned, nowMs);
        // Its zone has yet to give a solid one its spot.
        restore(
                isSolid(entity) ? entity.with(entity.gameplay().in(GameplayState.Phase.JOINING)) : entity,
                Inventory.EMPTY,
                nowMs);
        if (environment.hasQueries()) {
            environment.index().expect(entity.ghost(), entity.zone(), world(), nowMs);
        }
        return true;
    }

    /** Places an NPC that has been saved or paid for, and so whatever the limits. Its zone may have it already. */
    public void restore(EntityState entity, Inventory inventory, long nowMs) {
        Npc npc = new Npc();
        npc.id = entity.id();
        npc.probeMs = nowMs + SILENCE_MS;
        state.byId.put(entity.id(), npc);
        changes.critical(ZoneCheckpoint.trackerKey(entity.id()));
        update(npc, tracker -> {
            boolean holds = tracker.updateInventory(inventory, null, nowMs);
            tracker.place(entity, nowMs);
            if (holds) {
                // A zone that has it already does not take the inventory from the request to admit it.
                tracker.sendMarker(nowMs);
            }
        });
    }

    /** An NPC's last reported state, or null if it is not in the world. */
    public @Nullable EntityState find(long id) {
        Npc npc = state.byId.get(id);
        return npc == null ? null : trackerOf(npc).entity();
    }

    public Inventory inventoryOf(long id) {
        Npc npc = state.byId.get(id);
        return npc == null ? Inventory.EMPTY : trackerOf(npc).inventory();
    }

    /** Returns whether the NPC is in the world, and this inventory is newer than its own. */
    public boolean updateInventory(long id, Inventory inventory, long nowMs) {
        boolean newer = state.byId.containsKey(id)
                && inventory.version() > inventoryOf(id).version();
        update(id, tracker -> tracker.updateInventory(inventory, null, nowMs));
        return newer;
    }

    public void remove(long id, long nowMs) {
        update(id, tracker -> tracker.remove(nowMs));
    }

    /**
     * Finds out whether the NPC's zone has lost it, and puts it back if so. The question is a marker, since that is
     * repeated until a report shows that it has arrived. Returns its sequence number.
     */
    public long verify(long id, long nowMs) {
        Npc npc = Objects.requireNonNull(state.byId.get(id));
        long marker = trackerOf(npc).sendMarker(nowMs);
        update(npc, tracker -> {});
        return marker;
    }

    /** Whether the NPC is in the world, and its zone has yet to report that it has it, and has had this marker. */
    public boolean awaitsZone(long id, long marker) {
        Npc npc = state.byId.get(id);
        return npc != null && !(trackerOf(npc).isPlaced() && trackerOf(npc).hasPassed(marker));
    }

    /**
     * Tracks an NPC again after a crash.
     *
     * @param confirmedBy the run of the zone that has it, or zero if its zone is to be asked
     */
    void recover(EntityState entity, long confirmedBy, long nowMs) {
        Npc npc = new Npc();
        npc.id = entity.id();
        npc.probeMs = confirmedBy == 0 ? nowMs : nowMs + SILENCE_MS;
        state.byId.put(entity.id(), npc);
        update(npc, tracker -> tracker.receive(new ToPlayer.Here(entity, confirmedBy), nowMs));
    }

    /** Sends a message to an NPC's rules. */
    public void forward(ActorMessage.ForRule content, long nowMs) {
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
    public Optional<EntityState> receive(ToZone.NpcReport message, long nowMs) {
        Npc npc = state.byId.get(message.id());
        if (npc == null) {
            if (message.report() instanceof ToPlayer.Here here) {
                EntityState orphan = here.entity();
                bus.toZone(orphan.zone(), new ToZone.Remove(message.id(), orphan.epoch(), null));
            }
            return Optional.empty();
        }
        boolean isResident = message.report() instanceof ToPlayer.Here here && isResident(here.entity());
        npc.probeMs = isResident ? StateMachine.NEVER : nowMs + SILENCE_MS;
        EntityTracker tracker = update(npc, reported -> reported.receive(message.report(), nowMs));
        if (tracker.isInWorld()) {
            if (!(message.report() instanceof ToPlayer.Here here
                    && here.entity().zone().equals(key))) {
                changes.minor(ZoneCheckpoint.trackerKey(message.id()));
            }
            return Optional.empty();
        }
        changes.critical(ZoneCheckpoint.trackerKey(message.id()));
        schedule.remove(npc);
        state.byId.remove(message.id());
        return Optional.ofNullable(tracker.entity());
    }

    /** The last reported state of each. */
    Stream<EntityState> all() {
        return state.byId.values().stream()
                .flatMap(npc -> Stream.ofNullable(trackerOf(npc).entity()));
    }

    /** Removes those that sleep with their tracker. */
    void removeUnsaved(long nowMs) {
        forEachTracker(tracker -> {
            if (!environment.lasts(Objects.requireNonNull(tracker.entity()))) {
                tracker.remove(nowMs);
            }
        });
    }

    void forEachTracker(Consumer<EntityTracker> change) {
        state.byId.values().forEach(npc -> update(npc, change));
    }

    void wake(long nowMs) {
        reportSize(nowMs);
        schedule.forEachDue(nowMs, npc -> update(npc, tracker -> retry(npc, tracker, nowMs)));
    }

    long dueMs() {
        return schedule.dueMs();
    }

    boolean isEmpty() {
        return state.byId.isEmpty();
    }

    /** A tracker has nothing of its own besides its state, so none is kept between calls. */
    private EntityTracker trackerOf(Npc npc) {
        return new EntityTracker(npc.tracker, npc.id, bus, endpoint, counters);
    }

    private void update(long id, Consumer<EntityTracker> change) {
        Npc npc = state.byId.get(id);
        if (npc != null) {
            update(npc, change);
        }
    }

    private EntityTracker update(Npc npc, Consumer<EntityTracker> change) {
        EntityTracker tracker = trackerOf(npc);
        change.accept(tracker);
        schedule.set(npc, Math.min(tracker.retryMs(), npc.probeMs));
        return tracker;
    }

    private static void retry(Npc npc, EntityTracker tracker, long nowMs) {
        tracker.retryIfDue(nowMs);
        if (npc.probeMs <= nowMs) {
            npc.probeMs = nowMs + EntityTracker.RETRY_MS;
            tracker.probe();
        }
    }

    private boolean isSolid(EntityState npc) {
        return config.game().kinds().shapeOf(npc.gameplay()) != null;
    }

    private boolean hasRoom(long nowMs) {
        reportSize(nowMs);
        int count = state.byId.size();
        return count < MAX_NPCS
                && (count < Quotas.RESERVED_NPCS || counters.quotas().hasRoomForNpcs(nowMs));
    }

    private void reportSize(long nowMs) {
        if (state.byId.size() >= Quotas.RESERVED_NPCS) {
            counters.quotas().reportNpcs(quotaKey, state.byId.size(), nowMs);
        }
    }
}
