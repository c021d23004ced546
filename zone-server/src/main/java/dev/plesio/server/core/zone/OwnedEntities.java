package dev.plesio.server.core.zone;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.Ghost;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.entity.RuleEntity;
import dev.plesio.server.core.messages.LocalEvent;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.replication.Departure;
import dev.plesio.server.core.rules.definition.KindRules;
import dev.plesio.server.core.rules.solids.SolidShape;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.Schedule;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.zone.ghosts.GhostPublisher;
import dev.plesio.server.core.zone.handoff.OutgoingHandoffs;
import dev.plesio.server.core.zone.riding.Rides;
import dev.plesio.server.core.zone.solids.SolidPublisher;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The entities that one zone owns. Every change of one goes through here, and is published to the zone's subscribers
 * and neighbours. Each entity's tracker is told where and how it is. An entity that leaves the zone goes to {@link
 * OutgoingHandoffs}.
 */
public final class OwnedEntities extends ZonePart {
    /** Each entity is reported to its tracker at least this often, which is how a stray copy is found. */
    private static final long REPORT_MS = 10_000;

    private final EntityUpdater updater;
    private final DeltaPublisher deltas;
    private final FarPublisher far;
    private final SolidPublisher solids;
    private final GhostPublisher ghosts;
    private final OutgoingHandoffs handoffs;
    private final Rides rides;

    /** The entities migrate as they would cross a border, and are admitted again. */
    private final transient Long2ObjectMap<OwnedEntity> byId = new Long2ObjectOpenHashMap<>();

    /** The same without the {@linkplain #isResident resident} ones, if the game has any solid kind. */
    private final transient Long2ObjectMap<OwnedEntity> nonResident;

    /** Whether a solid has appeared since the last tick. Each NPC checks its path after a migration anyway. */
    private transient boolean repathIsDue;

    /** Filled again at the same time. */
    private final transient Schedule<OwnedEntity> schedule = new Schedule<>();

    /** A zone ticks right after a migration. */
    private transient long dueMs = StateMachine.NEVER;

    OwnedEntities(
            ZoneServices services,
            DeltaPublisher deltas,
            FarPublisher far,
            SolidPublisher solids,
            GhostPublisher ghosts,
            OutgoingHandoffs handoffs) {
        super(services);
        this.updater = new EntityUpdater(services);
        this.deltas = deltas;
        this.far = far;
        this.solids = solids;
        this.nonResident = config.game().kinds().haveSolids() ? new Long2ObjectOpenHashMap<>() : byId;
        this.ghosts = ghosts;
        this.handoffs = handoffs;
        this.rides = new Rides(services, this);
    }

    Collection<OwnedEntity> all() {
        return byId.values();
    }

    /** All but the solids that need no looking after. */
    Collection<OwnedEntity> nonResident() {
        return nonResident.values();
    }

    /** Those that are not solid. */
    Collection<OwnedEntity> movable() {
        return config.game().kinds().haveSolids()
                ? nonResident().stream()
                        .filter(owned -> owned.kind.shape() == null)
                        .toList()
                : all();
    }

    @Nullable
    OwnedEntity find(long id) {
        return byId.get(id);
    }

    public Stream<EntityState> states() {
        return all().stream().map(owned -> owned.entity);
    }

    /** Takes an NPC out of the world, and gives its tracker its last state. No rule runs. */
    public void dismiss(EntityState npc, long nowMs) {
        remove(npc.id(), npc.epoch(), npc, nowMs);
        reportFate(npc.id(), npc.epoch(), nowMs);
    }

    public boolean owns(long id) {
        return byId.containsKey(id);
    }

    Rides rides() {
        return rides;
    }

    boolean hasPlayers() {
        return nonResident().stream().anyMatch(owned -> !owned.entity.isNpc());
    }

    boolean isEmpty() {
        return byId.isEmpty();
    }

    /** Whether an entity with this epoch is here or has been. */
    public boolean knows(long id, long epoch) {
        OwnedEntity owned = byId.get(id);
        return (owned != null && owned.entity.epoch() >= epoch) || handoffs.fateOf(id, epoch) != null;
    }

    /** Runs the rules for an entity that has come from another zone or has logged in, and admits it. */
    public void arrive(EntityState arriving, long nowMs) {
        EntityState entity = updater.onArrival(arriving, nowMs);
        if (entity.gameplay().isRemoved()) {
            remove(entity.id(), entity.epoch(), entity, nowMs);
        } else {
            admit(entity, nowMs);
        }
    }

    /** An entity that its first rule here has sent elsewhere is handed on without being published. */
    void admit(EntityState entity, long nowMs) {
        handoffs.forget(entity.id());
        noteArrivalOrDeparture(entity.id());
        OwnedEntity owned = new OwnedEntity(entity, kindOf(entity), world(), nowMs);
        OwnedEntity replaced = byId.put(entity.id(), owned);
        owned.resident = isResident(entity);
        if (!owned.resident) {
            nonResident.put(entity.id(), owned);
        }
        if (replaced != null) {
            schedule.remove(replaced);
        }
        if (entity.zone().equals(key)) {
            publish(owned, new OwnedEntity.Change(true, true, true), nowMs);
        } else {
            handOver(owned, entity.zone(), nowMs);
        }
    }

    /** Runs a rule, if the entity is ready for one. */
    void apply(OwnedEntity owned, UnaryOperator<RuleEntity> rule, long nowMs) {
        if (owned.isReady()) {
            commit(owned, rule.apply(toRuleEntity(owned.entity, owned.track)), nowMs);
        }
    }

    /**
     * Makes a change that has not come by way of the entity's tracker, and so reports it. Returns false if the entity
     * is not here, or not ready.
     */
    public boolean applyUnasked(long id, UnaryOperator<RuleEntity> change, long sinceMs, long nowMs) {
        OwnedEntity owned = byId.get(id);
        if (owned == null || !owned.isReady()) {
            return false;
        }
        EntityState before = owned.entity;
        RuleEntity after = change.apply(toRuleEntity(before, owned.track));
        if (after.gameplay().revision() != before.gameplay().revision()) {
            change(owned, updater.apply(before, after, nowMs), sinceMs, nowMs);
            boolean canWait = before.isNpc()
                    && !after.displaced()
                    && after.gameplay().riding().events().isEmpty();
            if (!owned.gone && canWait) {
                reportBy(owned, nowMs + ToZone.Moves.REPORT_DELAY_MS);
            } else if (!owned.gone) {
                report(owned, nowMs);
            }
        }
        return true;
    }

    void commit(OwnedEntity owned, RuleEntity afterRule, long nowMs) {
        if (afterRule.gameplay().revision() != owned.entity.gameplay().revision()) {
            change(owned, updater.apply(owned.entity, afterRule, nowMs), nowMs, nowMs);
        }
    }

    /** Takes the result of a command or a rule. The latency target counts from {@code sinceMs}. */
    void change(OwnedEntity owned, EntityState changed, long sinceMs, long nowMs) {
        EntityState before = owned.entity;
        replace(owned, changed, sinceMs, nowMs);
        rides.changed(before, changed, sinceMs, nowMs);
    }

    private void replace(OwnedEntity owned, EntityState changed, long sinceMs, long nowMs) {
        if (!changed.zone().world().equals(key.world())) {
            owned.update(changed, world(), sinceMs);
            handOver(owned, changed.zone(), nowMs);
            return;
        }
        if (changes.isTracking() && changed.isNpc()) {
            noteChange(owned.entity, changed);
        }
        countDroppedEvents(owned, changed.gameplay().sent().events());
        owned.kind = kindOf(changed);
        publish(owned, owned.update(changed, world(), sinceMs), nowMs);
        if (changed.gameplay().isRemoved()) {
            remove(changed.id(), changed.epoch(), changed, nowMs);
            reportFate(changed.id(), changed.epoch(), nowMs);
        } else if (!changed.zone().equals(key)) {
            handOver(owned, changed.zone(), nowMs);
        }
    }

    /** Players are offered new movement constraints, and NPCs search for their paths again. */
    void onPatchesChanged(boolean discovered, long nowMs) {
        deltas.patchesChanged();
        dueBy(nowMs + 1);
        for (OwnedEntity owned : List.copyOf(movable())) {
            if (owned.entity.isNpc()) {
                apply(owned, npc -> ruleRunner.repath(npc, nowMs), nowMs);
            } else {
                change(owned, updater.onPatchesChanged(owned.entity, discovered, nowMs), nowMs, nowMs);
                report(owned, nowMs);
            }
        }
    }

    /** If a solid has begun to block, has the next tick check the NPCs' paths. */
    void noteNewSolids(long nowMs) {
        if (environment.solids().takeHasNew()) {
            repathIsDue = true;
            dueBy(nowMs + 1);
        }
    }

    void repathIfDue(long nowMs) {
        if (repathIsDue) {
            repathIsDue = false;
            for (OwnedEntity owned : List.copyOf(nonResident())) {
                if (owned.entity.isNpc() && owned.entity.gameplay().locomotion().hasPath()) {
                    apply(owned, npc -> ruleRunner.repath(npc, nowMs), nowMs);
                }
            }
        }
    }

    /** Also for an entity that never arrived, since subscribers hold it until this zone reports. */
    void remove(long id, long epoch, @Nullable EntityState last, long nowMs) {
        depart(handoffs.recordRemoval(id, epoch, last, nowMs), nowMs);
    }

    void handOver(OwnedEntity owned, ZoneKey to, long nowMs) {
        depart(handoffs.handOver(owned.toTransferState(), to, nowMs), nowMs);
    }

    /** The avatar's Player actor has its client messages up to this sequence number. */
    void acknowledgeMessages(long id, long upTo, long nowMs) {
        OwnedEntity owned = byId.get(id);
        if (owned != null && owned.hasPendingMessages()) {
            owned.entity = owned.entity.with(owned.entity.gameplay().acknowledged(upTo));
            if (!owned.hasPendingMessages()) {
                owned.clientMessagesTimer.answered();
                owned.reportMs = owned.hasUnreportedMoves ? owned.reportMs : nowMs + REPORT_MS;
                reschedule(owned);
            }
        }
    }

    /** Tells the tracker what has become of its entity with this epoch. */
    public void reportFate(long id, long epoch, long nowMs) {
        OwnedEntity owned = byId.get(id);
        if (owned != null && owned.entity.epoch() >= epoch) {
            report(owned, nowMs);
        } else {
            ToPlayer fate = handoffs.fateOf(id, epoch);
            bus.toPlayer(id, fate != null ? fate : new ToPlayer.Absent(epoch, incarnation));
        }
    }

    void locate(ToZone.Locate locate, long nowMs) {
        OwnedEntity owned = byId.get(locate.id());
        if (owned != null) {
            report(owned, nowMs);
        } else {
            handoffs.forward(locate);
        }
    }

    /** Has a tick report the entity at this time, unless it is reported sooner. */
    void reportBy(OwnedEntity owned, long timeMs) {
        owned.hasUnreportedMoves = true;
        owned.reportMs = Math.min(owned.reportMs, timeMs);
        reschedule(owned);
        dueBy(timeMs);
    }

    void report(OwnedEntity owned, long nowMs) {
        owned.hasUnreportedMoves = false;
        owned.reportMs = owned.resident
                ? StateMachine.NEVER
                : nowMs + (owned.hasPendingMessages() ? owned.clientMessagesTimer.waitMs() : REPORT_MS);
        dueBy(owned.reportMs);
        reschedule(owned);
        bus.toPlayer(owned.entity.id(), new ToPlayer.Here(owned.entity.withInventory(Inventory.EMPTY), incarnation));
    }

    /** The entities for which {@link EntityTicker} has something to do. It must {@link #reschedule} each. */
    List<OwnedEntity> takeDue(long nowMs) {
        List<OwnedEntity> due = new ArrayList<>();
        schedule.forEachDue(nowMs, owned -> {
            schedule.set(owned, StateMachine.NEVER);
            due.add(owned);
        });
        return due;
    }

    void reschedule(OwnedEntity owned) {
        long nextMs = Math.min(owned.tickDueMs, Math.min(owned.borderCheckMs, owned.reportMs));
        if (nextMs == StateMachine.NEVER) {
            schedule.remove(owned);
        } else if (!owned.gone) {
            schedule.set(owned, nextMs);
        }
    }

    /** Sends what has changed. */
    void endTick(long nowMs) {
        solids.tick(nowMs);
        dueMs = Math.min(handoffs.tick(nowMs), Math.min(deltas.tick(nowMs), ghosts.tick(nowMs)));
        dueMs = Math.min(dueMs, far.tick(nowMs));
        dueMs = Math.max(Math.min(dueMs, schedule.dueMs()), nowMs + 1);
    }

    /** Has the zone tick by this time. */
    void dueBy(long timeMs) {
        dueMs = Math.min(dueMs, timeMs);
    }

    long dueMs() {
        return dueMs;
    }

    /** Counts the local events that newer ones have pushed out before a tick could send them. */
    private void countDroppedEvents(OwnedEntity owned, List<LocalEvent> after) {
        GameplayState.Sent before = owned.entity.gameplay().sent();
        if (before.events().isEmpty()) {
            return;
        }
        if (!deltas.hasUnsent(owned.entity.id()) && !solids.hasUnsent(owned.entity.id())) {
            owned.lastBroadcast = before.lastNumber();
        }
        long firstKept = after.isEmpty() ? 0 : after.get(0).clientMessage().number();
        for (LocalEvent event : before.events()) {
            long number = event.clientMessage().number();
            if (number < firstKept && number > owned.lastBroadcast) {
                counters.count(Counters.Event.LOCAL_MESSAGES_DROPPED);
                ruleRunner.overLimit(
                        "an earlier local message is dropped, since its entity has shown too many bytes in one tick");
            }
        }
    }

    /** Other rules act on an NPC's fields and timers, so those must not go back in a crash once they have. */
    private void noteChange(EntityState before, EntityState after) {
        GameplayState was = before.gameplay();
        GameplayState is = after.gameplay();
        if (was.encodedState().isSameAs(is.encodedState()) && was.timers().equals(is.timers())) {
            changes.minor(after.id());
        } else {
            changes.critical(after.id());
        }
    }

    private void noteArrivalOrDeparture(long id) {
        if (NpcIds.isNpc(id)) {
            changes.critical(id);
            changes.critical(ZoneCheckpoint.trackerKey(id));
        }
    }

    private void depart(Departure departure, long nowMs) {
        OwnedEntity owned = byId.remove(departure.id());
        if (owned != null) {
            owned.gone = true;
            nonResident.remove(departure.id());
            schedule.remove(owned);
        }
        noteArrivalOrDeparture(departure.id());
        if (owned == null || owned.kind.shape() == null) {
            deltas.departed(departure);
        } else {
            solids.departed(departure);
        }
        far.departed(departure);
        ghosts.departed(departure);
        environment.index().depart(departure, key, nowMs);
        dueBy(nowMs + 1);
    }

    private void publish(OwnedEntity owned, OwnedEntity.Change change, long nowMs) {
        SolidShape shape = owned.kind.shape();
        if (shape != null) {
            // The field that opens it need not be one that clients see.
            if (change.forViewers() || change.forQueries()) {
                solids.changed(owned.entity, shape, nowMs);
            }
        } else if (change.forViewers()) {
            deltas.changed(owned.entry);
            far.changed(owned.entry, owned.kind);
        }
        if (change.forQueries() && environment.hasQueries()) {
            Ghost ghost = owned.ghost();
            ghosts.changed(ghost, change.moved() ? owned.track : null);
            environment.index().put(ghost, key, world(), nowMs);
        }
        owned.tickDueMs = nowMs;
        owned.eventsDueMs = nowMs;
        reschedule(owned);
        dueBy(nowMs + 1);
    }

    private KindRules kindOf(EntityState entity) {
        return config.game().kinds().get(entity.gameplay().encodedState().kind());
    }
}
