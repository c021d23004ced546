package dev.plesio.server.core.zone.ghosts;

import dev.plesio.protocol.motion.Track;
import dev.plesio.protocol.terrain.Patch;
import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.Ghost;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.reliable.SequenceNumbers;
import dev.plesio.server.core.replication.Departure;
import dev.plesio.server.core.replication.LeaseTable;
import dev.plesio.server.core.replication.StreamPublisher;
import dev.plesio.server.core.replication.Update;
import dev.plesio.server.core.rules.query.Bounds;
import dev.plesio.server.core.zone.OwnedEntity;
import dev.plesio.server.core.zone.ZonePart;
import dev.plesio.server.core.zone.ZoneServices;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Publishes a zone's terrain patches, and ghosts of its entities, to the neighbouring zones that subscribe. Each
 * neighbour has a stream of its own, with only the entities that come within query range of it.
 */
public final class GhostPublisher extends ZonePart {
    /**
     * @param area where its rules can find entities
     * @param ghostIds the entities of which the neighbour has a ghost, or will have with the next delta
     */
    private record Neighbour(ZoneKey zone, Bounds area, StreamPublisher<Ghost> stream, LongOpenHashSet ghostIds) {
        void put(Ghost ghost) {
            if (ghostIds.add(ghost.id())) {
                stream.cancelDeparture(ghost.id());
            }
            stream.changed(ghost.id(), ghost);
        }

        void drop(Departure departure) {
            if (ghostIds.remove(departure.id())) {
                stream.departed(departure);
            }
        }
    }

    private final LeaseTable<ZoneKey> leases;

    /** One for each lease. After a migration each gets a new stream, which starts with a snapshot. */
    private final transient Map<ZoneKey, Neighbour> neighbours = new LinkedHashMap<>();

    /** The zone sets these again after a migration. */
    private transient List<Patch> patches = List.of();

    /** Set with the patches. */
    private transient boolean patchesKnown;

    public GhostPublisher(LeaseTable<ZoneKey> leases, ZoneServices services) {
        super(services);
        this.leases = leases;
    }

    /** Begins or renews a subscription. */
    public void subscribe(ToZone.SubscribeGhosts request, Collection<OwnedEntity> entities, long nowMs) {
        leases.renew(request.from(), nowMs);
        Neighbour neighbour = neighbours.get(request.from());
        if (neighbour == null || request.needsSnapshot()) {
            sendSnapshot(request.from(), entities, nowMs);
        } else {
            // Unsent changes show the sequence number as well as a heartbeat does, and save a message.
            List<Update<Ghost>> deltas = neighbour.stream.flush(false);
            send(neighbour, deltas.isEmpty() ? List.of(neighbour.stream.heartbeat()) : deltas);
        }
    }

    /** After a migration, sends every neighbour a snapshot. */
    public void resume(Collection<OwnedEntity> entities, long nowMs) {
        leases.renewAll(nowMs);
        leases.forEach(zone -> sendSnapshot(zone, entities, nowMs));
    }

    /** The track is null if it is as it was, so that the same neighbours have the entity's ghost. */
    public void changed(Ghost ghost, @Nullable Track newTrack) {
        Bounds path = newTrack == null
                ? null
                : Bounds.of(newTrack).withSeat(ghost.riding().placement());
        for (Neighbour neighbour : neighbours.values()) {
            if (path == null ? neighbour.ghostIds.contains(ghost.id()) : path.overlaps(neighbour.area)) {
                neighbour.put(ghost);
            } else if (path != null) {
                neighbour.drop(new Departure(ghost.id(), ghost.epoch(), false));
            }
        }
    }

    public void departed(Departure departure) {
        neighbours.values().forEach(neighbour -> neighbour.drop(departure));
    }

    /** Sends a change at once, since the neighbours verify moves against these patches. */
    public void setPatches(List<Patch> own, boolean known) {
        if (!own.equals(patches) || known != patchesKnown) {
            patches = own;
            patchesKnown = known;
            neighbours.values().forEach(neighbour -> send(neighbour, neighbour.stream.flush(true)));
        }
    }

    /** Sends this tick's changes, and returns when the next lease expires. */
    public long tick(long nowMs) {
        long nextExpiryMs = leases.expire(nowMs, neighbours::remove);
        neighbours.values().forEach(neighbour -> send(neighbour, neighbour.stream.flush(false)));
        return nextExpiryMs;
    }

    public boolean hasSubscribers() {
        return !leases.isEmpty();
    }

    private void sendSnapshot(ZoneKey zone, Collection<OwnedEntity> entities, long nowMs) {
        Neighbour neighbour = neighbours.computeIfAbsent(zone, unused -> newNeighbour(zone, nowMs));
        List<Ghost> ghosts = entities.stream()
                .filter(owned -> environment.hasQueries()
                        && Bounds.of(owned.track())
                                .withSeat(owned.ghost().riding().placement())
                                .overlaps(neighbour.area))
                .map(OwnedEntity::ghost)
                .toList();
        neighbour.ghostIds.clear();
        ghosts.forEach(ghost -> neighbour.ghostIds.add(ghost.id()));
        neighbour.stream.reset();
        send(neighbour, neighbour.stream.snapshot(ghosts, List.of()));
    }

    private Neighbour newNeighbour(ZoneKey zone, long nowMs) {
        // Above any sequence number that the neighbour saw under an earlier lease.
        long sequence = SequenceNumbers.before(nowMs);
        StreamPublisher<Ghost> stream = new StreamPublisher<>(incarnation, sequence, Ghost::bytes, (old, last) -> last);
        return new Neighbour(zone, environment.queryAreaOf(zone), stream, new LongOpenHashSet());
    }

    private void send(Neighbour neighbour, List<Update<Ghost>> updates) {
        for (Update<Ghost> update : updates) {
            bus.toZone(neighbour.zone, new ToZone.Ghosts(key, update, patches, patchesKnown));
        }
    }
}
