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
 * Takes entities into one zone, each epoch of an entity only once, and acknowledges the hand-off. {@link
 * OutgoingHandoffs} describes the whole exchange.
 *
 * <p>A player who appears, by a login or a teleport, waits until the doors in view of that place are known. One who
 * walks in brings the doors that its last zone knew.
 */
public final class IncomingEntities extends ZonePart {
    /** A sender that still means its offer repeats it well within this time. */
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
        List<ZoneKey> awaited = awaitedBy(entity);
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
            if (awaitedBy(entry.request.entity()).isEmpty()) {
                waiting.remove(entry.request.entity().id());
                admit(entry.request, nowMs);
            }
        }
    }

    private List<ZoneKey> awaitedBy(EntityState entity) {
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
