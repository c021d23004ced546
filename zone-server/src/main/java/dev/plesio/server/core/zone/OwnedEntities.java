package dev.plesio.server.core.zone;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.GameplayState;
import dev.plesio.server.core.entity.Ghost;
import dev.plesio.server.core.messages.LocalEvent;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.replication.Departure;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.Schedule;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.zone.ghosts.GhostPublisher;
import dev.plesio.server.core.zone.handoff.OutgoingHandoffs;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The entities that one zone owns. Every change of one goes through here, and is published to the zone's subscribers
 * and neighbours. Each entity's tracker is told where and how it is. An entity that leaves the zone goes to {@link
 * OutgoingHandoffs}.
 */
public final class OwnedEntities extends ZonePart {
    /** Each entity is reported to its tracker at least this often, which is how a stray copy is found. */
    private static final long REPORT_MS = 10_000;

    private static final int PREFETCH_BATCH = 32;

    public static final class State {
        private final Long2ObjectMap<OwnedEntity> byId = new Long2ObjectOpenHashMap<>();
    }

    private final State state;
    private final DeltaPublisher deltas;
    private final GhostPublisher ghostPublisher;
    private final OutgoingHandoffs handoffs;
    /** Counted again when the entities are admitted after a migration. */
    private transient int players;

    /** Filled again at the same time. */
    private final transient Schedule<OwnedEntity> schedule = new Schedule<>();

    /** Only ever compared with what an entity has noted since it was admitted. */
    private transient long flushes;

    /** Never read. Writing it keeps the compiler from dropping {@link #prefetch}. */
    @SuppressWarnings("UnusedVariable")
    private transient long prefetched;
    /** A zone ticks right after a migration. */
    private transient long dueMs = StateMachine.NEVER;

    OwnedEntities(
            State state,
            ZoneServices services,
            DeltaPublisher deltas,
            GhostPublisher ghostPublisher,
            OutgoingHandoffs handoffs) {
        super(services);
        this.state = state;
        this.deltas = deltas;
        this.ghostPublisher = ghostPublisher;
        this.handoffs = handoffs;
    }

    /**
     * After a migration: empties the zone, and returns the entities to {@link #admit} again once the terrain is known.
     * That rebuilds their transient fields and publishes them.
     */
    List<EntityState> takeMigrated() {
        List<EntityState> migrated =
                all().stream().map(OwnedEntity::toTransferState).toList();

        state.byId.clear();
        return migrated;
    }

    Collection<OwnedEntity> all() {
        return state.byId.values();
    }

    @Nullable
    OwnedEntity find(long id) {
        return state.byId.get(id);
    }

    boolean hasPlayers() {
        return players > 0;
    }

    boolean isEmpty() {
        return state.byId.isEmpty();
    }

    /** Whether an entity with this epoch is here or has been. */
    public boolean knows(long id, long epoch) {
        OwnedEntity owned = state.byId.get(id);
        return (owned != null && owned.entity.epoch() >= epoch) || handoffs.fateOf(id, epoch) != null;
    }

    /** An entity that its first rule here has sent elsewhere is handed on without being published. */
    public void admit(EntityState entity, long nowMs) {
        handoffs.forget(entity.id());
        OwnedEntity owned = new OwnedEntity(entity, world(), nowMs);
        OwnedEntity replaced = state.byId.put(entity.id(), owned);
        if (replaced != null) {
            schedule.remove(replaced);
        } else if (!entity.isNpc()) {
            players++;
        }
        if (entity.zone().equals(key)) {
            publish(owned, new OwnedEntity.Change(true, true, true), nowMs);
        } else {
            handOver(owned, entity.zone(), nowMs);
        }
    }

    /** Takes the result of a command or a rule. The latency target counts from {@code sinceMs}. */
    void change(OwnedEntity owned, EntityState changed, long sinceMs, long nowMs) {
        if (!changed.zone().world().equals(key.world())) {
            owned.update(changed, world(), sinceMs);
            handOver(owned, changed.zone(), nowMs);
            return;
        }
        countDroppedEvents(owned, changed.gameplay().sent().events());
        publish(owned, owned.update(changed, world(), sinceMs), nowMs);
        if (changed.gameplay().isRemoved()) {
            remove(changed.id(), changed.epoch(), changed, nowMs);
            reportFate(changed.id(), changed.epoch(), nowMs);
        } else if (!changed.zone().equals(key)) {
            handOver(owned, changed.zone(), nowMs);
        }
    }

    /** Also for an entity that never arrived, since subscribers hold it until this zone reports. */
    public void remove(long id, long epoch, @Nullable EntityState last, long nowMs) {
        handoffs.recordRemoval(id, epoch, last, nowMs);
        depart(new Departure(id, epoch, false), nowMs);
    }

    /** The avatar's Player actor has its client messages up to this sequence number. */
    void acknowledgeMessages(long id, long upTo, long nowMs) {
        OwnedEntity owned = state.byId.get(id);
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
        OwnedEntity owned = state.byId.get(id);
        if (owned != null && owned.entity.epoch() >= epoch) {
            report(owned, nowMs);
        } else {
            bus.toPlayer(
                    id,
                    Objects.requireNonNullElseGet(
                            handoffs.fateOf(id, epoch), () -> new ToPlayer.Absent(epoch, incarnation)));
        }
    }

    void locate(ToZone.Locate locate, long nowMs) {
        OwnedEntity owned = state.byId.get(locate.id());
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
        owned.reportMs = nowMs + (owned.hasPendingMessages() ? owned.clientMessagesTimer.waitMs() : REPORT_MS);
        dueMs = Math.min(dueMs, owned.reportMs);
        reschedule(owned);
        bus.toPlayer(owned.entity.id(), new ToPlayer.Here(owned.entity.withInventory(Inventory.EMPTY), incarnation));
    }

    /** Visits the entities for which {@link EntityTicker} has something to do. The action sets their next time. */
    void forEachDue(long nowMs, Consumer<OwnedEntity> action) {
        List<OwnedEntity> due = schedule.due(nowMs);
        for (int i = 0; i < due.size(); i++) {
            if (i % PREFETCH_BATCH == 0) {
                prefetch(due, i);
            }
            OwnedEntity owned = due.get(i);
            if (!owned.gone && owned.tickDueMs <= nowMs) {
                action.accept(owned);
                reschedule(owned);
            }
        }
    }

    /** Hands over the entities that are past the border, and sends what has changed. */
    void tick(long nowMs) {
        schedule.forEachDue(nowMs, owned -> {
            if (owned.borderCheckMs <= nowMs) {
                checkBorder(owned, nowMs);
            }
            if (!owned.gone && owned.reportMs <= nowMs) {
                if (owned.hasPendingMessages()) {
                    owned.clientMessagesTimer.backOff();
                }
                report(owned, nowMs);
            }
            reschedule(owned);
        });
        dueMs = Math.min(handoffs.tick(nowMs), Math.min(deltas.tick(nowMs), ghostPublisher.tick(nowMs)));
        dueMs = Math.max(Math.min(dueMs, schedule.dueMs()), nowMs + 1);
        flushes++;
    }

    /** Sends what has changed to the gateways now, so that a command's latency does not include the wait for a tick. */
    void publishNow() {
        deltas.flush();
        flushes++;
    }

    private void reschedule(OwnedEntity owned) {
        if (!owned.gone) {
            schedule.set(owned, owned.dueMs());
        }
    }

    void dueBy(long timeMs) {
        dueMs = Math.min(dueMs, timeMs);
    }

    long dueMs() {
        return dueMs;
    }

    /** Counts the local events that newer ones have pushed out before a tick could send them. */
    private void countDroppedEvents(OwnedEntity owned, List<LocalEvent> after) {
        if (owned.broadcastFlushes != flushes) {
            owned.broadcastFlushes = flushes;
            owned.lastBroadcast = owned.entity.gameplay().sent().lastNumber();
        }
        long firstKept = after.isEmpty() ? 0 : after.get(0).clientMessage().number();
        for (LocalEvent event : owned.entity.gameplay().sent().events()) {
            long number = event.clientMessage().number();
            if (number < firstKept && number > owned.lastBroadcast) {
                counters.count(Counters.Event.LOCAL_MESSAGES_DROPPED);
                ruleRunner.overLimit(
                        "an earlier local message is dropped, since its entity has shown too many bytes in one tick");
            }
        }
    }

    /** Hands over an entity that has gone past the border's margin, or else schedules its next check. */
    private void checkBorder(OwnedEntity owned, long nowMs) {
        Vec3 position = owned.track.positionAt(nowMs);
        double roomM = world().grid().roomIn(key, position);
        if (roomM < 0) {
            handOver(owned, world().grid().zoneAt(position).in(key.world()), nowMs);
        } else {
            long soonestMs = nowMs + 1 + (long) (roomM / owned.track.rules().maxSpeed() * 1000);
            owned.borderCheckMs = nowMs >= owned.track.stopMs() ? StateMachine.NEVER : soonestMs;
        }
    }

    private void handOver(OwnedEntity owned, ZoneKey to, long nowMs) {
        depart(handoffs.handOver(owned.toTransferState(), to, nowMs), nowMs);
    }

    private void depart(Departure departure, long nowMs) {
        OwnedEntity owned = state.byId.remove(departure.id());
        if (owned != null) {
            owned.gone = true;
            schedule.remove(owned);
            players -= owned.entity.isNpc() ? 0 : 1;
        }
        deltas.departed(departure);
        ghostPublisher.departed(departure);
        environment.index().depart(departure, key, nowMs);
        dueMs = Math.min(dueMs, nowMs + 1);
    }

    private void publish(OwnedEntity owned, OwnedEntity.Change change, long nowMs) {
        if (change.forViewers()) {
            deltas.changed(owned.entry);
        }
        if (change.forQueries() && environment.hasQueries()) {
            Ghost ghost = owned.ghost();
            if (change.moved()) {
                ghostPublisher.moved(ghost, owned.track);
            } else {
                ghostPublisher.changed(ghost);
            }
            environment.index().put(ghost, key, world(), nowMs);
        }
        owned.tickDueMs = nowMs;
        owned.eventsDueMs = nowMs;
        reschedule(owned);
        dueMs = Math.min(dueMs, nowMs + 1);
    }

    /**
     * Loads a batch of entities into the processor's cache. Each is a tree of small objects, whose cache misses were most
     * of a short rule's time. In a loop this tight, the misses of many chains overlap.
     */
    private void prefetch(List<OwnedEntity> batch, int from) {
        long sum = 0;
        for (int i = Math.min(batch.size(), from + PREFETCH_BATCH) - 1; i >= from; i--) {
            OwnedEntity owned = batch.get(i);
            GameplayState gameplay = owned.entity.gameplay();
            sum += owned.tickDueMs
                    + gameplay.revision()
                    + gameplay.locomotion().legEndMs()
                    + gameplay.sent().lastNumber();
            if (owned.changedAtLastTick) {
                sum += gameplay.encodedState().whole().length
                        + owned.entity.motion().timeMs()
                        + owned.track.motion().walkMs();
            }
        }
        prefetched = sum;
    }
}
