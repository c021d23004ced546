package dev.plesio.server.core.zone.ghosts;

import dev.plesio.protocol.motion.Motion;
import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.Vec3;
import dev.plesio.protocol.terrain.ZoneGrid;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.entity.Ghost;
import dev.plesio.server.core.messages.ClientMessage;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.replication.DeltaChunk;
import dev.plesio.server.core.replication.SubscriberLeases;
import dev.plesio.server.core.runtime.MessageBus;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.zone.OwnedEntity;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * What one zone tells the neighbours that ask: ghosts of those residents that come within their rules' range, and its
 * patches. Each neighbour gets one numbered batch a tick, if anything near it has changed.
 */
public final class GhostPublisher {
    private static final class Listener {
        final ZoneKey zone;
        final Long2ObjectMap<Ghost> changed = new Long2ObjectLinkedOpenHashMap<>();
        final List<ToReplica.Departure> departures = new ArrayList<>();
        final LongOpenHashSet told = new LongOpenHashSet();
        long sequence;
        long leaseEndMs;

        Listener(ZoneKey zone, long sequence) {
            this.zone = zone;
            this.sequence = sequence;
        }
    }

    private final ZoneKey key;
    private final long incarnation;
    private final ZoneGrid grid;
    private final double rangeM;
    private final MessageBus bus;
    private final List<Listener> listeners = new ArrayList<>();
    private List<Patch> patches = List.of();
    private boolean doorsKnown;

    public GhostPublisher(ZoneKey key, long incarnation, ZoneGrid grid, double rangeM, MessageBus bus) {
        this.key = key;
        this.incarnation = incarnation;
        this.grid = grid;
        this.rangeM = rangeM;
        this.bus = bus;
    }

    /** Answers with all that the neighbour should have; or with an empty batch, by which it would notice a loss. */
    public void listen(ToZone.SubscribeGhosts subscribeGhosts, Collection<OwnedEntity> owneds, long nowMs) {
        Listener listener = listeners.stream()
                .filter(known -> known.zone.equals(subscribeGhosts.from()))
                .findFirst()
                .orElse(null);
        boolean resync = listener == null || subscribeGhosts.resync();
        if (listener == null) {
            // Above any number that the neighbour had under an earlier lease.
            listener = new Listener(subscribeGhosts.from(), ClientMessage.numberBefore(nowMs));
            listeners.add(listener);
        }
        listener.leaseEndMs = nowMs + SubscriberLeases.LEASE_MS;
        if (resync) {
            listener.changed.clear();
            listener.departures.clear();
            listener.told.clear();
            for (OwnedEntity owned : owneds) {
                tell(listener, owned);
            }
        }
        send(listener, resync);
    }

    public void changed(OwnedEntity owned) {
        for (Listener listener : listeners) {
            tell(listener, owned);
        }
    }

    public void departed(ToReplica.Departure departure) {
        for (Listener listener : listeners) {
            forget(listener, departure);
        }
    }

    /** Sends at once, since moves are judged by these. */
    public void setPatches(List<Patch> own, boolean known) {
        if (!own.equals(patches) || known != doorsKnown) {
            patches = own;
            doorsKnown = known;
            listeners.forEach(listener -> send(listener, false));
        }
    }

    /** Sends this tick's changes, and returns when the next lease ends. */
    public long tick(long nowMs) {
        listeners.removeIf(listener -> listener.leaseEndMs <= nowMs);
        long nextMs = StateMachine.NEVER;
        for (Listener listener : listeners) {
            if (!listener.changed.isEmpty() || !listener.departures.isEmpty()) {
                send(listener, false);
            }
            nextMs = Math.min(nextMs, listener.leaseEndMs);
        }
        return nextMs;
    }

    public boolean isEmpty() {
        return listeners.isEmpty();
    }

    private void tell(Listener listener, OwnedEntity owned) {
        EntityState entity = owned.entity;
        if (comesNear(owned.track, listener.zone)) {
            listener.told.add(entity.id());
            listener.changed.put(entity.id(), owned.ghost());
            listener.departures.removeIf(earlier -> earlier.id() == entity.id());
        } else {
            forget(listener, new ToReplica.Departure(entity.id(), entity.epoch(), false));
        }
    }

    private static void forget(Listener listener, ToReplica.Departure departure) {
        if (listener.told.remove(departure.id())) {
            listener.departures.add(departure);
        }
    }

    /** Goes by the box around the whole track, so the answer holds until the next motion. */
    private boolean comesNear(Track track, ZoneKey zone) {
        Motion motion = track.motion();
        Vec3 start = motion.position();
        Vec3 end = motion.isStraight() ? track.positionAt(track.stopMs()) : start;
        double bendM = motion.isStraight()
                ? 0
                : track.rules().maxSpeed() * track.rules().horizonMs() / 1000;
        double reachM = grid.zoneSizeM() / 2 + ZoneGrid.HANDOFF_MARGIN_M + rangeM + bendM;
        return rangeM > 0
                && Math.abs((start.x() + end.x()) / 2 - (zone.column() + 0.5) * grid.zoneSizeM())
                        <= reachM + Math.abs(start.x() - end.x()) / 2
                && Math.abs((start.y() + end.y()) / 2 - (zone.row() + 0.5) * grid.zoneSizeM())
                        <= reachM + Math.abs(start.y() - end.y()) / 2;
    }

    private void send(Listener listener, boolean resync) {
        boolean first = true;
        for (DeltaChunk<Ghost> next :
                DeltaChunk.of(listener.changed.values(), Ghost::bytes, listener.departures, true)) {
            bus.toZone(
                    listener.zone,
                    new ToZone.Ghosts(
                            key,
                            incarnation,
                            ++listener.sequence,
                            resync && first,
                            next.changes(),
                            next.departures(),
                            patches,
                            doorsKnown));
            first = false;
        }
        listener.changed.clear();
        listener.departures.clear();
    }

    public List<ZoneKey> pack() {
        return listeners.stream().map(listener -> listener.zone).toList();
    }
}
