package dev.plesio.server.core.interest;

import dev.plesio.game.Visibility;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.protocol.v1.Wire;
import dev.plesio.protocol.wire.MotionRecords;
import dev.plesio.protocol.wire.WorldInfo;
import dev.plesio.server.core.entity.ConnectionInfo;
import dev.plesio.server.core.entity.NpcIds;
import dev.plesio.server.core.interest.solids.SolidReplica;
import dev.plesio.server.core.messages.LocalEvent;
import dev.plesio.server.core.messages.ToConnection;
import dev.plesio.server.core.messages.ToLoop;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.replication.Departure;
import dev.plesio.server.core.replication.ReplicaTable;
import dev.plesio.server.core.replication.StreamSubscriber;
import dev.plesio.server.core.replication.Update;
import dev.plesio.server.core.runtime.ActorBus;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.runtime.ZoneRange;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One gateway loop's copy of the part of a world that its clients can see. It subscribes to those zones, and merges
 * their streams into one world without borders. A change is written only to its own entity. Each {@link View} pulls the
 * changes that concern it when its client's packet may be due.
 */
public final class WorldReplica {
    private static final long TICK_MS = 100;
    private static final long TRIM_EVERY_MS = 1_000;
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

    private final long node;
    private final int loop;
    private final ActorBus bus;

    private final Map<ZoneKey, ZoneSubscription> subscriptions = new HashMap<>();
    private final ReplicaTable<ReplicatedEntity> entities = new ReplicaTable<>(TOMBSTONE_MS, this::removed);
    private final @Nullable SolidReplica solids;
    private final Set<View> views = new HashSet<>();
    private final Long2ObjectMap<View> viewsByPlayer = new Long2ObjectOpenHashMap<>();
    private final FarSubscriptions far = new FarSubscriptions(subscriptions::containsKey, this::farStreamFrom);
    private final ViewRadii radii;
    private long trimmedAtMs;

    // Each view is given these. The views run one at a time.
    private final WorldInfo world;
    private final Counters counters;
    private final EntitySlots slots = new EntitySlots();
    private final ReplicaEventLog events = new ReplicaEventLog();
    private final SpatialGrid grid;
    private final InterestSet.Index sharedIndex = new InterestSet.Index();

    /** A replica for a game without kinds. */
    public WorldReplica(WorldInfo world, long node, int loop, ActorBus bus, Counters counters) {
        this(world, List.of(), null, node, loop, bus, counters);
    }

    public WorldReplica(
            WorldInfo world,
            List<Wire.Kind> kinds,
            @Nullable SolidReplica solids,
            long node,
            int loop,
            ActorBus bus,
            Counters counters) {
        this.solids = solids;
        this.world = world;
        this.node = node;
        this.loop = loop;
        this.bus = bus;
        this.counters = counters;
        this.radii = new ViewRadii(world, kinds);
        this.grid = new SpatialGrid(radii, slots);
    }

    /**
     * Opens a view around a player's avatar.
     *
     * @param onPending is given the time of a change that cannot wait for the view's next {@link View#pull}
     */
    public View openView(ToConnection.Status status, LongConsumer onPending, long nowMs) {
        InterestSet interestSet = new InterestSet(slots, sharedIndex);
        ViewWriter writer = new ViewWriter(
                slots,
                grid,
                interestSet,
                world.viewBudgetBytesPerS(),
                counters,
                status.entity().gameplay(),
                nowMs);
        View view = new View(status, this, world, slots, grid, events, interestSet, writer, onPending, nowMs);
        views.add(view);
        viewsByPlayer.put(status.entity().id(), view);
        retain(status.zones(), nowMs);
        if (solids != null) {
            view.watch(solids, nowMs);
        }
        return view;
    }

    /** Returns the time of the oldest change that views have yet to find by pulling, or {@link StateMachine#NEVER}. */
    public long receive(ToReplica message, long nowMs) {
        ZoneKey zone = message.zone();
        ZoneSubscription subscription = subscriptions.get(zone);
        if (subscription == null) {
            return StateMachine.NEVER;
        }
        boolean wasOutdated = subscription.stream.isOutdated(nowMs);
        Update<ToReplica.Entry> update = subscription.stream.receive(message.update(), nowMs);
        if (update == null) {
            return StateMachine.NEVER;
        }
        if (message.patches() != null) {
            subscription.terrain = world.terrain().with(message.patches());
        }
        return apply(update, zone, wasOutdated, subscription.terrain, nowMs);
    }

    /** Takes a distant zone's update. Its doors are not sent, and its entities' motions end at them anyway. */
    public void receive(ToLoop.FarUpdate message, long nowMs) {
        StreamSubscriber<ToReplica.Entry> stream = far.streamOf(message.zone());
        if (stream == null) {
            return;
        }
        boolean wasOutdated = stream.isOutdated(nowMs);
        Update<ToReplica.Entry> update = stream.receive(message.update(), nowMs);
        if (update != null) {
            apply(update, message.zone(), wasOutdated, world.terrain(), nowMs);
        }
    }

    private long apply(Update<ToReplica.Entry> update, ZoneKey zone, boolean wasOutdated, Terrain terrain, long nowMs) {
        if (update.isSnapshot()) {
            holdUnlessReported(zone, update, wasOutdated, nowMs);
        }
        long oldestMs = StateMachine.NEVER;
        for (ToReplica.Entry entry : update.changes()) {
            oldestMs = Math.min(oldestMs, apply(entry, zone, terrain, nowMs));
        }
        if (!update.isSnapshot()) {
            update.departures().forEach(departure -> entities.depart(departure, HANDOFF_HOLD_MS, nowMs));
        }
        return oldestMs;
    }

    /** Call when a node has been lost. The next tick renews every subscription, so no view waits for a lost zone's lease. */
    public void recheck() {
        subscriptions.values().forEach(subscription -> subscription.stream.expire());
    }

    public void receive(ToLoop.SolidUpdate message, long nowMs) {
        if (solids != null) {
            solids.receive(message, nowMs);
        }
    }

    /** Renews or ends subscriptions, removes what has expired, and puts every entity at its present position. */
    public void tick(long nowMs) {
        if (nowMs - grid.placedAtMs() < TICK_MS) {
            return;
        }
        subscriptions.entrySet().removeIf(each -> !renewIfUsed(each.getKey(), each.getValue(), nowMs));
        far.tick(nowMs, zone -> unsubscribe(zone, nowMs));
        entities.expire(nowMs);
        if (solids != null) {
            solids.tick(nowMs);
        }
        if (nowMs - trimmedAtMs >= TRIM_EVERY_MS) {
            trimmedAtMs = nowMs;
            events.trim(views.stream().mapToLong(View::eventPosition).min().orElse(events.end()), slots);
        }
        grid.clear(nowMs);
        for (ReplicatedEntity entity : entities.all()) {
            entity.locate(slots, nowMs);
            grid.place(entity.slot, entity.layer);
        }
    }

    public boolean isEmpty() {
        return subscriptions.isEmpty() && far.isEmpty() && entities.isEmpty();
    }

    /** A view needs these zones until it releases them. */
    void retain(ZoneRange zones, long nowMs) {
        zones.forEach(zone ->
                subscriptions.computeIfAbsent(zone, this::subscriptionTo).retain(nowMs));
        if (radii.farZones() > 0) {
            far.retain(zones.grownBy(radii.farZones(), world));
        }
        if (solids != null) {
            zones.forEach(zone -> solids.follow(zone, nowMs));
        }
    }

    void release(ZoneRange zones, long nowMs) {
        zones.forEach(zone -> Objects.requireNonNull(subscriptions.get(zone)).release(nowMs));
        if (radii.farZones() > 0) {
            far.release(zones.grownBy(radii.farZones(), world), nowMs);
        }
    }

    void remove(long player, View view) {
        views.remove(view);
        viewsByPlayer.remove(player, view);
    }

    private ZoneSubscription subscriptionTo(ZoneKey zone) {
        return new ZoneSubscription(
                new StreamSubscriber<>(
                        SNAPSHOT_RETRY_MS,
                        needsSnapshot -> bus.toZone(zone, new ToZone.Subscribe(node, loop, needsSnapshot)),
                        () -> counters.count(Counters.Event.MISSED_DELTAS)),
                world.terrain());
    }

    private StreamSubscriber<ToReplica.Entry> farStreamFrom(ZoneKey zone) {
        return new StreamSubscriber<>(
                SNAPSHOT_RETRY_MS,
                needsSnapshot -> bus.toZone(zone, new ToZone.SubscribeFar(node, loop, needsSnapshot)),
                () -> counters.count(Counters.Event.MISSED_DELTAS));
    }

    private void unsubscribe(ZoneKey zone, long nowMs) {
        bus.toZone(zone, new ToZone.Unsubscribe(node, loop));
        entities.holdAllFrom(zone, nowMs);
    }

    /** Returns false if it has ended instead. */
    private boolean renewIfUsed(ZoneKey zone, ZoneSubscription subscription, long nowMs) {
        if (subscription.isUnused(nowMs)) {
            // The far stream's snapshot removes the entities that it does not have, and the others never flicker.
            if (!far.covers(zone)) {
                unsubscribe(zone, nowMs);
            }
            if (solids != null) {
                solids.drop(zone, nowMs);
            }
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

    /** Returns the time of the change, or {@link StateMachine#NEVER} if there is none that a view must hurry for. */
    private long apply(ToReplica.Entry entry, ZoneKey zone, Terrain terrain, long nowMs) {
        if (!entities.accepts(entry.id(), entry.epoch())) {
            return StateMachine.NEVER;
        }
        ReplicatedEntity known = entities.find(entry.id());
        entities.put(known == null ? create(entry, terrain, nowMs) : known, entry.epoch(), zone);
        return known == null ? StateMachine.NEVER : update(known, entry, terrain);
    }

    private ReplicatedEntity create(ToReplica.Entry entry, Terrain terrain, long nowMs) {
        ReplicatedEntity entity = new ReplicatedEntity(entry, slots);
        entity.setMotion(entry, trackOf(entry, terrain));
        chooseLayer(entity);
        if (NpcIds.isNpc(entity.id) && entry.epoch() > nowMs - NEW_NPC_MS) {
            entity.locate(slots, nowMs);
            events.add(new ReplicaEventLog.Spawned(entity.slot, entity.visibility, nowMs));
        }
        return entity;
    }

    private long update(ReplicatedEntity entity, ToReplica.Entry entry, Terrain terrain) {
        long changedMs = StateMachine.NEVER;
        if (!entry.visibility().equals(entity.visibility)) {
            entity.visibility = entry.visibility();
            events.add(new ReplicaEventLog.Restricted(entity.slot, entity.visibility, false, entry.arrivalMs()));
        }
        boolean moved = !entity.hasMotionOf(entry);
        boolean hasNewState = !entity.state.is(entry.state());
        boolean hasNewPeer = !ConnectionInfo.Peer.areSame(entity.peer, entry.peer());
        if (moved || hasNewState || hasNewPeer) {
            int version = slots.change(entity.slot);
            entity.previouslyChangedMs = entity.changedMs;
            entity.changedMs = entry.arrivalMs();
            changedMs = entry.arrivalMs();
            if (moved) {
                Track track = trackOf(entry, terrain);
                entity.motionVersion = version;
                entity.setMotion(entry, track);
                if (track.motion().walkMs() > 0 && !NpcIds.isNpc(entity.id)) {
                    requestPullsAround(track.motion().position(), changedMs);
                    changedMs = StateMachine.NEVER;
                }
            }
            if (hasNewState) {
                entity.stateVersion = version;
                entity.state.change(entry.state(), version);
                chooseLayer(entity);
            }
            if (hasNewPeer) {
                entity.peerVersion = version;
                entity.peer = entry.peer();
            }
        }
        for (LocalEvent event : entry.events()) {
            if (entity.isNew(event)) {
                events.add(new ReplicaEventLog.Emitted(entity.slot, event));
                changedMs = Math.min(changedMs, event.clientMessage().sentMs());
            }
        }
        return changedMs;
    }

    private void chooseLayer(ReplicatedEntity entity) {
        entity.layer = radii.layerOf(entity.state);
        slots.setViewRadius(entity.slot, radii.radiusM(entity.layer));
    }

    /** A player's walk is due at once, so it cannot wait until the views around it next pull their changes. */
    private void requestPullsAround(Vec3 start, long sinceMs) {
        IntArrayList near = grid.findWithin(start.x(), start.y(), world.viewRadiusM() + world.viewMarginM());
        for (int i = 0; i < near.size(); i++) {
            View view = viewsByPlayer.get(slots.entity(near.getInt(i)).id);
            if (view != null) {
                view.requestPull(sinceMs);
            }
        }
    }

    private void removed(ReplicatedEntity entity, long nowMs) {
        entity.visibility = Visibility.NOBODY;
        events.add(new ReplicaEventLog.Restricted(entity.slot, Visibility.NOBODY, true, nowMs));
    }

    private Track trackOf(ToReplica.Entry entry, Terrain terrain) {
        return new Track(MotionRecords.decodeBody(entry.motionTimeMs(), entry.body()), world.rules(), terrain);
    }
}
