package dev.plesio.server.core.zone.handoff;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.reliable.ExpiringMap;
import dev.plesio.server.core.zone.OwnedEntities;
import dev.plesio.server.core.zone.TerrainPatches;
import dev.plesio.server.core.zone.ZonePart;
import dev.plesio.server.core.zone.ZoneServices;
import java.util.List;

/**
 * Admits entities into one zone, and acknowledges the hand-off. A repeated request for the same epoch admits nothing.
 * {@link OutgoingHandoffs} describes the whole exchange.
 *
 * <p>An avatar that appears by a login or a teleport waits until the zone knows the doors in view of its position. One
 * that walks in need not wait, because it carries the doors that its previous zone knew.
 */
public final class IncomingEntities extends ZonePart {
    /**
     * A waiting request is dropped after this long. A sender repeats its request much sooner, unless it has given up.
     */
    private static final long MAX_WAIT_MS = 3_000;

    private final TerrainPatches terrainPatches;
    private final OwnedEntities entities;

    /** Senders repeat their offers, so these need not migrate. */
    private final transient ExpiringMap<Long, ToZone.Admit> waiting = new ExpiringMap<>(MAX_WAIT_MS);

    public IncomingEntities(ZoneServices services, TerrainPatches terrainPatches, OwnedEntities entities) {
        super(services);
        this.terrainPatches = terrainPatches;
        this.entities = entities;
    }

    public void request(ToZone.Admit request, long nowMs) {
        EntityState entity = request.entity();
        List<ZoneKey> awaited = zonesWithUnknownDoors(entity);
        if (awaited.isEmpty()) {
            admit(request, nowMs);
            return;
        }
        ToZone.Admit earlier = waiting.get(entity.id());
        if (earlier == null || earlier.entity().epoch() <= entity.epoch()) {
            waiting.put(entity.id(), request, nowMs);
        }
        awaited.stream()
                .filter(zone -> !zone.equals(key))
                .forEach(zone -> bus.toZone(zone, new ToZone.StayAwake(true)));
    }

    /** Admits the waiting entities whose doors have become known. */
    public void advance(long nowMs) {
        waiting.expire(nowMs, abandoned -> {});
        if (waiting.isEmpty()) {
            return;
        }
        for (ToZone.Admit request : waiting.values()) {
            if (zonesWithUnknownDoors(request.entity()).isEmpty()) {
                waiting.remove(request.entity().id());
                admit(request, nowMs);
            }
        }
    }

    private List<ZoneKey> zonesWithUnknownDoors(EntityState entity) {
        // Only rules make doors.
        return config.game().hasRules() && appears(entity) && !entities.knows(entity.id(), entity.epoch())
                ? terrainPatches.unknownAround(entity.motion().position())
                : List.of();
    }

    private static boolean appears(EntityState entity) {
        return !entity.isNpc() && (entity.gameplay().joining() || entity.teleportOrigin() != null);
    }

    private void admit(ToZone.Admit request, long nowMs) {
        EntityState entity = request.entity();
        if (request.from() != null) {
            bus.toZone(request.from(), new ToZone.Admitted(entity.id(), entity.epoch()));
        }
        if (!entities.knows(entity.id(), entity.epoch())) {
            if (!entity.isNpc() && !appears(entity)) {
                terrainPatches.assume(entity.constraintHistory().newest().patches(), nowMs);
            }
            entities.arrive(entity, nowMs);
        }
        entities.reportFate(entity.id(), entity.epoch(), nowMs);
    }
}
