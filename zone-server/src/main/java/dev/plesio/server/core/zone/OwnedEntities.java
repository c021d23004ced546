package dev.plesio.server.core.zone;

import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.Ghost;
import dev.plesio.server.core.messages.LocalEvent;
import dev.plesio.server.core.messages.ToPlayer;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.persistence.store.Inventory;
import dev.plesio.server.core.replication.Departure;
import dev.plesio.server.core.rules.runtime.ZoneEnvironment;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.zone.ghosts.GhostPublisher;
import dev.plesio.server.core.zone.handoff.OutgoingHandoffs;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The entities that one zone owns. It takes them in, tells watchers and neighbours of each change and keepers of where
 * they are, and hands one over when it is past the border.
 */
public final class OwnedEntities {
    /** A keeper that has said nothing for this long is reminded of its entity, and disowns it if it is a stray. */
    private static final long INQUIRY_MS = 10_000;

    public static final class State {
        private final Long2ObjectMap<OwnedEntity> byId = new Long2ObjectOpenHashMap<>();
    }

    private final State state;
    private final ZoneKey key;
    private final long incarnation;
    private final ZoneEnvironment environment;
    private final MessageBus bus;
    private final Counters counters;
    private final DeltaPublisher deltas;
    private final GhostPublisher ghostPublisher;
    private final OutgoingHandoffs handoffs;
    /** Counted again when the entities are admitted after a migration. */
    private transient int players;
    /** A zone ticks right after a migration. */
    private transient long dueMs = StateMachine.NEVER;

    OwnedEntities(
            State state,
            ZoneEnvironment environment,
            long incarnation,
            DeltaPublisher deltas,
            GhostPublisher ghostPublisher,
            OutgoingHandoffs handoffs,
            MessageBus bus,
            Counters counters) {
        this.state = state;
        this.key = environment.key();
        this.incarnation = incarnation;
        this.environment = environment;
        this.deltas = deltas;
        this.ghostPublisher = ghostPublisher;
        this.bus = bus;
        this.counters = counters;
        this.handoffs = handoffs;
    }

    /**
     * After a migration: empties the zone, and returns the entities to {@link #admit} again once the terrain is known.
     * That rebuilds their transient fields and publishes them.
     */
    List<EntityState> takeMigrated() {
        List<EntityState> migrated = all().stream().map(OwnedEntity::frozen).toList();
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

    /** One whose first rule has sent it elsewhere is passed on unseen. */
    public void admit(EntityState entity, long nowMs) {
        handoffs.forget(entity.id());
        OwnedEntity owned = new OwnedEntity(entity, environment.world(), nowMs);
        if (state.byId.put(entity.id(), owned) == null && !entity.isNpc()) {
            players++;
        }
        if (entity.zone().equals(key)) {
            publish(owned, nowMs);
        } else {
            handOver(owned, entity.zone(), nowMs);
        }
    }

    /** Takes what a command or a rule has made of a resident. The latency target counts from {@code sinceMs}. */
    void change(OwnedEntity owned, EntityState changed, long sinceMs, long nowMs) {
        if (!changed.zone().world().equals(key.world())) {
            owned.become(changed, environment.world(), sinceMs);
            handOver(owned, changed.zone(), nowMs);
            return;
        }
        countUnheard(owned, changed.gameplay().sent().events());
        if (owned.become(changed, environment.world(), sinceMs)) {
            publish(owned, nowMs);
        }
        owned.routineMs = nowMs;
        dueMs = Math.min(dueMs, nowMs + 1);
        if (changed.gameplay().isRemoved()) {
            bury(changed.id(), changed.epoch(), changed, nowMs);
            answer(changed.id(), changed.epoch(), nowMs);
        } else if (!changed.zone().equals(key)) {
            handOver(owned, changed.zone(), nowMs);
        }
    }

    /** Also for one that never arrived: mirrors are holding on to it until this zone reports. */
    public void bury(long id, long epoch, @Nullable EntityState last, long nowMs) {
        handoffs.bury(id, epoch, last, nowMs);
        leave(new Departure(id, epoch, false), nowMs);
    }

    void forgetPendingMessages(long id, long upTo, long nowMs) {
        OwnedEntity owned = state.byId.get(id);
        if (owned != null && owned.entity.gameplay().undispatchedBytes() > 0) {
            owned.entity = owned.entity.with(owned.entity.gameplay().dispatched(upTo));
            if (owned.entity.gameplay().undispatchedBytes() == 0) {
                owned.backoff.answered();
                owned.inquiryMs = nowMs + INQUIRY_MS;
            }
        }
    }

    /** Tells the keeper what has become of its entity with this epoch. */
    public void answer(long id, long epoch, long nowMs) {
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

    void seek(ToZone.Locate locate, long nowMs) {
        OwnedEntity owned = state.byId.get(locate.id());
        if (owned != null) {
            report(owned, nowMs);
        } else if (locate.hops() > 0 && handoffs.fateOf(locate.id(), 0) instanceof ToPlayer.HandedOver handed) {
            bus.toZone(handed.entity().zone(), new ToZone.Locate(locate.id(), locate.hops() - 1));
        }
    }

    void report(OwnedEntity owned, long nowMs) {
        owned.inquiryMs =
                nowMs + (owned.entity.gameplay().undispatchedBytes() > 0 ? owned.backoff.waitMs() : INQUIRY_MS);
        dueMs = Math.min(dueMs, owned.inquiryMs);
        bus.toPlayer(owned.entity.id(), new ToPlayer.Here(owned.entity.holding(Inventory.EMPTY), incarnation));
    }

    void runRoutines(EntityTicker ticker, long nowMs) {
        for (OwnedEntity owned : state.byId.values().toArray(OwnedEntity[]::new)) {
            if (owned.routineMs <= nowMs) {
                ticker.run(owned, nowMs);
            }
        }
    }

    /** Hands over those that are past the border, and sends what has changed. */
    void tick(long nowMs) {
        OwnedEntity[] present = state.byId.values().toArray(OwnedEntity[]::new);
        for (OwnedEntity owned : present) {
            if (owned.borderCheckMs <= nowMs) {
                handOverIfPastBorder(owned, nowMs);
            }
            if (!owned.gone && owned.inquiryMs <= nowMs) {
                if (owned.entity.gameplay().undispatchedBytes() > 0) {
                    owned.backoff.backOff();
                }
                report(owned, nowMs);
            }
        }
        dueMs = Math.min(handoffs.tick(nowMs), Math.min(deltas.tick(nowMs), ghostPublisher.tick(nowMs)));
        for (OwnedEntity owned : present) {
            if (!owned.gone) {
                owned.lastBroadcast = owned.entity.gameplay().sent().lastNumber();
                dueMs = Math.min(Math.min(dueMs, owned.routineMs), Math.min(owned.borderCheckMs, owned.inquiryMs));
            }
        }
        dueMs = Math.max(dueMs, nowMs + 1);
    }

    void dueBy(long timeMs) {
        dueMs = Math.min(dueMs, timeMs);
    }

    long dueMs() {
        return dueMs;
    }

    /** Counts the local messages that newer ones have pushed out before a tick could carry them. */
    private void countUnheard(OwnedEntity owned, List<LocalEvent> after) {
        long firstKept = after.isEmpty() ? 0 : after.get(0).clientMessage().number();
        for (LocalEvent event : owned.entity.gameplay().sent().events()) {
            long number = event.clientMessage().number();
            if (number < firstKept && number > owned.lastBroadcast) {
                counters.overLimit(
                        Counters.Event.LOCAL_MESSAGES_DROPPED,
                        "A local message",
                        "it is dropped, since the entity " + owned.entity.id()
                                + " has shown too many bytes in one tick");
            }
        }
    }

    private void handOverIfPastBorder(OwnedEntity owned, long nowMs) {
        Vec3 position = owned.track.positionAt(nowMs);
        double roomM = environment.world().grid().roomIn(key, position);
        if (roomM >= 0) {
            long soonestMs = nowMs + 1 + (long) (roomM / owned.track.rules().maxSpeed() * 1000);
            owned.borderCheckMs = nowMs >= owned.track.stopMs() ? StateMachine.NEVER : soonestMs;
        } else {
            handOver(owned, environment.world().grid().zoneAt(position).in(key.world()), nowMs);
        }
    }

    /** Nobody who watches this zone need wait for an entity that has gone to another world. */
    private void handOver(OwnedEntity owned, ZoneKey owner, long nowMs) {
        EntityState frozen = owned.frozen();
        counters.count(Counters.Event.HANDOFFS);
        handoffs.handOver(frozen, frozen.handedTo(owner, nowMs), nowMs);
        leave(new Departure(frozen.id(), frozen.epoch(), owner.world().equals(key.world())), nowMs);
    }

    private void leave(Departure departure, long nowMs) {
        OwnedEntity owned = state.byId.remove(departure.id());
        if (owned != null) {
            owned.gone = true;
            players -= owned.entity.isNpc() ? 0 : 1;
        }
        deltas.departed(departure);
        ghostPublisher.departed(departure);
        environment.index().depart(departure, key, nowMs);
        dueMs = Math.min(dueMs, nowMs + 1);
    }

    private void publish(OwnedEntity owned, long nowMs) {
        deltas.changed(owned.entry);
        if (environment.hasQueries()) {
            Ghost ghost = owned.ghost();
            ghostPublisher.changed(ghost, owned.track);
            environment.index().put(ghost, key, environment.world(), nowMs);
        }
        owned.borderCheckMs = nowMs;
        dueMs = Math.min(dueMs, nowMs + 1);
    }
}
