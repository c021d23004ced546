package dev.plesio.server.core.zone.handoff;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.zone.EntityUpdater;
import dev.plesio.server.core.zone.OwnedEntities;
import dev.plesio.server.core.zone.TerrainPatchUpdates;
import dev.plesio.server.core.zone.TerrainPatches;
import dev.plesio.server.core.zone.ZonePart;
import dev.plesio.server.core.zone.ZoneServices;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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

    private record Waiting(ToZone.Admit request, long sinceMs) {}

    private final TerrainPatches terrainPatches;
    private final TerrainPatchUpdates patchUpdates;
    private final EntityUpdater updater;
    private final OwnedEntities entities;
    /** Senders repeat their offers, so these need not migrate. */
    private final transient Map<Long, Waiting> waiting = new LinkedHashMap<>();

    public IncomingEntities(
            ZoneServices services,
            TerrainPatches terrainPatches,
            TerrainPatchUpdates patchUpdates,
            EntityUpdater updater,
            OwnedEntities entities) {
        super(services);
        this.terrainPatches = terrainPatches;
        this.patchUpdates = patchUpdates;
        this.updater = updater;
        this.entities = entities;
    }

    public void request(ToZone.Admit request, long nowMs) {
        EntityState entity = request.entity();
        List<ZoneKey> awaited = zonesWithUnknownDoors(entity);
        if (awaited.isEmpty()) {
            admit(request, nowMs);
            return;
        }
        waiting.merge(
                entity.id(),
                new Waiting(request, nowMs),
                (old, fresh) -> old.request.entity().epoch() > entity.epoch() ? old : fresh);
        awaited.stream()
                .filter(zone -> !zone.equals(entity.zone()))
                .forEach(zone -> bus.toZone(zone, new ToZone.StayAwake(true)));
    }

    /** Admits the waiting entities whose doors have become known. */
    public void advance(long nowMs) {
        if (waiting.isEmpty()) {
            return;
        }
        waiting.values().removeIf(entry -> entry.sinceMs + MAX_WAIT_MS < nowMs);
        for (Waiting entry : List.copyOf(waiting.values())) {
            if (zonesWithUnknownDoors(entry.request.entity()).isEmpty()) {
                waiting.remove(entry.request.entity().id());
                admit(entry.request, nowMs);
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
                patchUpdates.assume(entity, nowMs);
            }
            EntityState received = updater.onArrival(entity, nowMs);
            if (received.gameplay().isRemoved()) {
                entities.remove(received.id(), received.epoch(), received, nowMs);
            } else {
                entities.admit(received, nowMs);
            }
        }
        entities.reportFate(entity.id(), entity.epoch(), nowMs);
    }
}
