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
import dev.plesio.server.core.replication.DeltaSubscriber;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.runtime.ZoneRange;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One event loop's copy of the zones of one world that its connections watch, merged into a world without borders. Zones
 * report at their own pace, so the highest epoch wins, and an entity that has left one zone is held until the next
 * reports it.
 */
public final class WorldReplica {
    private static final long PLACE_EVERY_MS = 100;
    private static final long HANDOFF_HOLD_MS = 5_000;

    /** For one that has left while its zone was out of reach. It may be far from where it is drawn, in a zone that is not watched. */
    private static final long OUTDATED_HOLD_MS = 300;

    /** An entity that a zone has forgotten, as after a restart, is held briefly in case its keeper puts it back. */
    private static final long UNEXPLAINED_HOLD_MS = 1_000;

    /** How long a zone that lags may still report an entity that another zone has since removed. */
    private static final long TOMBSTONE_MS = 10_000;

    private static final long NEWBORN_MS = 200;

    private record Tombstone(long epoch, long expiryMs) {}

    private final WorldInfo world;
    private final long node;
    private final int loop;
    private final MessageBus bus;
    private final Counters counters;
    private final Map<ZoneKey, DeltaSubscriber> subscribers = new HashMap<>();
    private final Map<ZoneKey, Terrain> terrains = new HashMap<>();
    private final Long2ObjectMap<ReplicatedEntity> entities = new Long2ObjectOpenHashMap<>();
    private final Long2ObjectMap<Tombstone> tombstones = new Long2ObjectOpenHashMap<>();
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
        DeltaSubscriber subscriber = subscribers.get(message.zone());
        if (subscriber == null) {
            return;
        }
        if (message instanceof ToReplica.Snapshot part) {
            long holdMs = subscriber.wasLost(nowMs) ? OUTDATED_HOLD_MS : HANDOFF_HOLD_MS;
            subscriber.collect(part, nowMs).ifPresent(parts -> replace(message.zone(), parts, holdMs, nowMs));
        } else if (subscriber.advance(message, nowMs) && message instanceof ToReplica.Delta delta) {
            if (delta.patches() != null) {
                terrains.put(delta.zone(), world.terrain().with(delta.patches()));
            }
            delta.entries().forEach(entry -> apply(delta.zone(), entry, nowMs));
            delta.departures().forEach(departure -> apply(departure, HANDOFF_HOLD_MS, nowMs));
        }
    }

    /** Keeps subscriptions up, forgets what has expired, and works out where everything is. */
    public void tick(long nowMs) {
        if (nowMs - placedAtMs < PLACE_EVERY_MS) {
            return;
        }
        placedAtMs = nowMs;
        subscribers.entrySet().removeIf(subscriber -> {
            boolean ended = !subscriber.getValue().maintain(nowMs);
            if (ended) {
                orphan(subscriber.getKey(), nowMs);
                terrains.remove(subscriber.getKey());
            }
            return ended;
        });
        tombstones.values().removeIf(tombstone -> tombstone.expiryMs <= nowMs);
        grid.emptyCells();
        for (Iterator<ReplicatedEntity> all = entities.values().iterator(); all.hasNext(); ) {
            ReplicatedEntity entity = all.next();
            if (entity.expiryMs <= nowMs) {
                all.remove();
                vanish(entity, nowMs);
                continue;
            }
            grid.place(entity.slot, entity.track.positionAt(nowMs));
        }
    }

    public boolean isEmpty() {
        return subscribers.isEmpty() && entities.isEmpty() && tombstones.isEmpty();
    }

    Views views() {
        return views;
    }

    void retain(ZoneRange zones, long nowMs) {
        zones.forEach(zone -> subscribers
                .computeIfAbsent(
                        zone, key -> new DeltaSubscriber(message -> bus.toZone(key, message), node, loop, counters))
                .retain(nowMs));
    }

    void release(ZoneRange zones, long nowMs) {
        zones.forEach(zone -> Objects.requireNonNull(subscribers.get(zone)).release(nowMs));
    }

    WorldInfo world() {
        return world;
    }

    /** The time of the positions in {@link #grid}. */
    long placedAtMs() {
        return placedAtMs;
    }

    UpdatePriority updatePriority() {
        return updatePriority;
    }

    SpatialGrid grid() {
        return grid;
    }

    private void apply(ZoneKey zone, ToReplica.Entry entry, long nowMs) {
        Tombstone tombstone = tombstones.get(entry.id());
        ReplicatedEntity entity = entities.get(entry.id());
        if ((tombstone != null && entry.epoch() <= tombstone.epoch)
                || (entity != null && entry.epoch() < entity.entry.epoch())) {
            return;
        }
        if (entity == null) {
            entity = new ReplicatedEntity(entry, trackOf(entry, zone), views);
            entities.put(entry.id(), entity);
            grid.add(entity);
            if (NpcIds.isNpc(entity.id) && entry.epoch() > nowMs - NEWBORN_MS) {
                introduce(entity, nowMs);
            }
        } else {
            if (!entry.visibility().equals(entity.entry.visibility())) {
                entity.hide(entry.visibility(), nowMs);
            }
            int changed = difference(entity.entry, entry);
            if ((changed & InterestSet.MOTION) != 0) {
                entity.track = trackOf(entry, zone);
            }
            if ((changed & InterestSet.STATE) != 0) {
                entity.state.change(entry.state(), entity.isViewed());
            }
            if (changed != 0) {
                entity.oweViewers(changed, entry.arrivalMs());
            }
            entity.utter(entry.events());
        }
        entity.entry = entry;
        entity.zone = zone;
        entity.expiryMs = StateMachine.NEVER;
    }

    /** A projectile may have landed before the views next look around, so they are shown a new NPC at once. */
    private void introduce(ReplicatedEntity entity, long nowMs) {
        grid.locate(entity.slot, entity.track.positionAt(nowMs));
        views.forEach(view -> view.notice(entity, nowMs));
    }

    private void apply(ToReplica.Departure departure, long holdMs, long nowMs) {
        if (!departure.handedOver()) {
            tombstones.merge(
                    departure.id(),
                    new Tombstone(departure.epoch(), nowMs + TOMBSTONE_MS),
                    (one, other) -> one.epoch > other.epoch ? one : other);
        }
        ReplicatedEntity entity = entities.get(departure.id());
        if (entity == null || entity.entry.epoch() > departure.epoch()) {
            return;
        }
        if (!departure.handedOver()) {
            entities.remove(departure.id());
            vanish(entity, nowMs);
        } else if (entity.zone != null) {
            entity.zone = null;
            entity.expiryMs = nowMs + holdMs;
        }
    }

    /** Entities whose motion has not changed owe their viewers nothing, so clients get only the difference. */
    private void replace(ZoneKey zone, List<ToReplica.Snapshot> parts, long holdMs, long nowMs) {
        parts.forEach(part -> part.departures()
                .forEach(departure ->
                        apply(departure, zone.equals(zoneOf(departure.id())) ? holdMs : HANDOFF_HOLD_MS, nowMs)));
        orphan(zone, nowMs + UNEXPLAINED_HOLD_MS);
        terrains.put(zone, world.terrain().with(parts.get(0).patches()));
        parts.forEach(part -> part.entries().forEach(entry -> apply(zone, entry, nowMs)));
    }

    private @Nullable ZoneKey zoneOf(long id) {
        ReplicatedEntity entity = entities.get(id);
        return entity == null ? null : entity.zone;
    }

    private void orphan(ZoneKey zone, long expiryMs) {
        for (ReplicatedEntity entity : entities.values()) {
            if (zone.equals(entity.zone)) {
                entity.zone = null;
                entity.expiryMs = expiryMs;
            }
        }
    }

    private static int difference(ToReplica.Entry one, ToReplica.Entry other) {
        boolean sameMotion = one.motionTimeMs() == other.motionTimeMs() && Arrays.equals(one.body(), other.body());
        return (sameMotion ? 0 : InterestSet.MOTION)
                | (Arrays.equals(one.state(), other.state()) ? 0 : InterestSet.STATE)
                | (ConnectionInfo.Peer.areSame(one.peer(), other.peer()) ? 0 : InterestSet.PEER);
    }

    private Track trackOf(ToReplica.Entry entry, ZoneKey zone) {
        return new Track(
                MotionRecords.decodeBody(entry.motionTimeMs(), entry.body()),
                world.rules(),
                Objects.requireNonNull(terrains.get(zone)));
    }

    private void vanish(ReplicatedEntity entity, long nowMs) {
        entity.hide(Visibility.NOBODY, nowMs);
        grid.remove(entity);
    }
}
