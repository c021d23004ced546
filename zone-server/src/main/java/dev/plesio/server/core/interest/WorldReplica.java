package dev.plesio.server.core.interest;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.wire.MotionRecords;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.replication.Departure;
import dev.plesio.server.core.replication.ReplicaTable;
import dev.plesio.server.core.replication.StreamSubscriber;
import dev.plesio.server.core.replication.Update;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.ZoneRange;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * One gateway loop's copy of the part of a world that its clients can see. It subscribes to those zones, merges their
 * streams into one world without borders, and marks each change as dirty in every {@link View} that has the entity.
 */
public final class WorldReplica {
    private static final long TICK_MS = 100;
    private static final long SNAPSHOT_RETRY_MS = 250;

    /** How long an entity that has left one zone waits for the next zone to report it. */
    private static final long HANDOFF_HOLD_MS = 5_000;

    /** The same, if it left while its zone was unreachable. By now it may be far away from where it is drawn. */
    private static final long OUTDATED_HOLD_MS = 300;

    /** How long an entity that is missing from a snapshot, as after a crash, waits for its tracker to restore it. */
    private static final long MISSING_HOLD_MS = 1_000;

    /** How long a zone that lags may still report an entity that another zone has since removed. */
    private static final long TOMBSTONE_MS = 10_000;

    /** An NPC whose epoch, which is a time, is younger than this has just spawned or crossed a border. */
    private static final long NEW_NPC_MS = 200;

    private final WorldInfo world;
    private final long node;
    private final int loop;
    private final MessageBus bus;
    private final Counters counters;
    private final Map<ZoneKey, ZoneSubscription> subscriptions = new HashMap<>();
    private final ReplicaTable<ReplicatedEntity> entities = new ReplicaTable<>(TOMBSTONE_MS, this::removed);
    private final Views views = new Views();
    private final SpatialGrid grid;
    private final UpdatePriority updatePriority = new UpdatePriority();
    private long placedAtMs;

    public WorldReplica(WorldInfo world, long node, int loop, MessageBus bus, Counters counters) {
        this.world = world;
        this.node = node;
        this.loop = loop;
        this.bus = bus;
        this.counters = counters;
        this.grid = new SpatialGrid(world.viewRadiusM());
    }

    public void receive(ToReplica message, long nowMs) {
        ZoneKey zone = message.zone();
        ZoneSubscription subscription = subscriptions.get(zone);
        if (subscription == null) {
            return;
        }
        boolean wasOutdated = subscription.stream.isOutdated(nowMs);
        Update<ToReplica.Entry> update = subscription.stream.receive(message.update(), nowMs);
        if (update == null) {
            return;
        }
        if (message.patches() != null) {
            subscription.terrain = world.terrain().with(message.patches());
        }
        if (update.isSnapshot()) {
            holdUnlessReported(zone, update, wasOutdated, nowMs);
        }
        for (ToReplica.Entry entry : update.changes()) {
            apply(entry, zone, subscription.terrain, nowMs);
        }
        if (!update.isSnapshot()) {
            update.departures().forEach(departure -> entities.depart(departure, HANDOFF_HOLD_MS, nowMs));
        }
    }

    /** Renews or ends subscriptions, removes what has expired, and puts every entity at its present position. */
    public void tick(long nowMs) {
        if (nowMs - placedAtMs < TICK_MS) {
            return;
        }
        placedAtMs = nowMs;
        subscriptions.entrySet().removeIf(each -> !renewIfUsed(each.getKey(), each.getValue(), nowMs));
        entities.expire(nowMs);
        grid.emptyCells();
        for (ReplicatedEntity entity : entities.all()) {
            grid.place(entity.slot, entity.track.positionAt(nowMs));
        }
    }

    public boolean isEmpty() {
        return subscriptions.isEmpty() && entities.isEmpty();
    }

    /** A view needs these zones until it releases them. */
    void retain(ZoneRange zones, long nowMs) {
        zones.forEach(zone ->
                subscriptions.computeIfAbsent(zone, this::subscriptionTo).retain(nowMs));
    }

    void release(ZoneRange zones, long nowMs) {
        zones.forEach(zone -> Objects.requireNonNull(subscriptions.get(zone)).release(nowMs));
    }

    /** Returns the number by which the view is known until it is removed. */
    int add(View view) {
        return views.add(view);
    }

    void remove(int view) {
        views.remove(view);
    }

    WorldInfo world() {
        return world;
    }

    /** The time of the positions in {@link #grid}. */
    long placedAtMs() {
        return placedAtMs;
    }

    /** From an entity's position at {@link #placedAtMs} to a point. */
    double distanceSquared(ReplicatedEntity entity, double x, double y) {
        return grid.distanceSquared(entity.slot, x, y);
    }

    InterestSet newInterestSet() {
        return new InterestSet(grid, updatePriority);
    }

    private ZoneSubscription subscriptionTo(ZoneKey zone) {
        return new ZoneSubscription(
                new StreamSubscriber<>(
                        SNAPSHOT_RETRY_MS,
                        needsSnapshot -> bus.toZone(zone, new ToZone.Subscribe(node, loop, needsSnapshot)),
                        () -> counters.count(Counters.Event.MISSED_DELTAS)),
                world.terrain());
    }

    /** Returns false if it has unsubscribed instead. */
    private boolean renewIfUsed(ZoneKey zone, ZoneSubscription subscription, long nowMs) {
        if (subscription.isUnused(nowMs)) {
            bus.toZone(zone, new ToZone.Unsubscribe(node, loop));
            entities.holdAllFrom(zone, nowMs);
            return false;
        }
        subscription.stream.renewIfDue(nowMs);
        return true;
    }

    /** A snapshot removes nothing that it goes on to report, so clients are sent only what has really changed. */
    private void holdUnlessReported(ZoneKey zone, Update<ToReplica.Entry> snapshot, boolean wasOutdated, long nowMs) {
        for (Departure departure : snapshot.departures()) {
            ReplicatedEntity entity = entities.find(departure.id());
            boolean outdated = wasOutdated && entity != null && entity.isFrom(zone);
            entities.depart(departure, outdated ? OUTDATED_HOLD_MS : HANDOFF_HOLD_MS, nowMs);
        }
        entities.holdAllFrom(zone, nowMs + MISSING_HOLD_MS);
    }

    private void apply(ToReplica.Entry entry, ZoneKey zone, Terrain terrain, long nowMs) {
        if (!entities.accepts(entry.id(), entry.epoch())) {
            return;
        }
        ReplicatedEntity entity = entities.find(entry.id());
        if (entity == null) {
            entity = create(entry, terrain, nowMs);
        } else {
            update(entity, entry, terrain, nowMs);
        }
        entities.put(entity, entry.epoch(), zone);
    }

    private ReplicatedEntity create(ToReplica.Entry entry, Terrain terrain, long nowMs) {
        ReplicatedEntity entity = new ReplicatedEntity(entry, trackOf(entry, terrain), views);
        grid.add(entity);
        if (NpcIds.isNpc(entity.id) && entry.epoch() > nowMs - NEW_NPC_MS) {
            // A projectile may have landed before the views' next scan, so they get a new NPC at once.
            grid.locate(entity.slot, entity.track.positionAt(nowMs));
            views.forEach(view -> view.addIfNear(entity, nowMs));
        }
        return entity;
    }

    private void update(ReplicatedEntity entity, ToReplica.Entry entry, Terrain terrain, long nowMs) {
        if (!entry.visibility().equals(entity.entry.visibility())) {
            entity.restrictTo(entry.visibility(), nowMs);
        }
        int changed = changedParts(entity.entry, entry);
        if ((changed & InterestSet.MOTION) != 0) {
            entity.track = trackOf(entry, terrain);
        }
        if ((changed & InterestSet.STATE) != 0) {
            entity.state.change(entry.state(), entity.isViewed());
        }
        if (changed != 0) {
            entity.markDirty(changed, entry.arrivalMs());
        }
        entity.queueNewEvents(entry.events());
        entity.entry = entry;
    }

    private void removed(ReplicatedEntity entity, long nowMs) {
        entity.restrictTo(Visibility.NOBODY, nowMs);
        grid.remove(entity);
    }

    private static int changedParts(ToReplica.Entry one, ToReplica.Entry other) {
        boolean sameMotion = one.motionTimeMs() == other.motionTimeMs() && Arrays.equals(one.body(), other.body());
        return (sameMotion ? 0 : InterestSet.MOTION)
                | (Arrays.equals(one.state(), other.state()) ? 0 : InterestSet.STATE)
                | (ConnectionInfo.Peer.areSame(one.peer(), other.peer()) ? 0 : InterestSet.PEER);
    }

    private Track trackOf(ToReplica.Entry entry, Terrain terrain) {
        return new Track(MotionRecords.decodeBody(entry.motionTimeMs(), entry.body()), world.rules(), terrain);
    }
}
