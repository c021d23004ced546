package dev.plesio.testkit.sim.invariants;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.EntityState;
import dev.plesio.server.core.runtime.WorldConfig;
import dev.plesio.testkit.sim.SimScheduler;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Which zone has which avatar. It is told after each step of each zone, and fails at once if two have the same, unless
 * {@link DuplicateCheck} allows it.
 */
public final class OwnershipCheck {
    private record Stay(ZoneKey zone, EntityState entity) {}

    public final DuplicateCheck duplicateCheck;

    private final Map<ZoneKey, List<EntityState>> byZone = new HashMap<>();
    private final Map<Long, List<Stay>> byId = new LinkedHashMap<>();

    private final Map<Long, Long> npcsLastSeenMs = new HashMap<>();
    private final SimScheduler scheduler;

    public OwnershipCheck(WorldConfig rules, SimScheduler scheduler) {
        this.scheduler = scheduler;
        this.duplicateCheck = new DuplicateCheck(rules, scheduler, this::copiesOf, this::check);
    }

    public void update(ZoneKey zone, List<EntityState> ownedEntities) {
        List<EntityState> before = byZone.getOrDefault(zone, List.of());
        for (EntityState entity : before) {
            byId.computeIfPresent(entity.id(), (id, stays) -> {
                stays.removeIf(stay -> stay.zone.equals(zone));
                return stays.isEmpty() ? null : stays;
            });
            if (entity.isNpc()) {
                npcsLastSeenMs.put(entity.id(), scheduler.nowMs());
            }
        }
        byZone.put(zone, ownedEntities);
        for (EntityState entity : ownedEntities) {
            List<Stay> stays = byId.computeIfAbsent(entity.id(), id -> new ArrayList<>(1));
            stays.add(new Stay(zone, entity));
            if (stays.size() > 1) {
                check(entity.id());
            }
        }
        for (EntityState entity : before) {
            List<Stay> stays = byId.get(entity.id());
            if (stays == null || !stays.get(stays.size() - 1).zone.equals(zone)) {
                duplicateCheck.departed(zone, entity);
            }
        }
    }

    /** For a zone that has just lost its memory. */
    public Set<Long> touchedBy(ZoneKey lost) {
        return duplicateCheck.touchedBy(lost, all());
    }

    public Optional<EntityState> find(long id) {
        return Optional.ofNullable(byId.get(id)).map(OwnershipCheck::newest);
    }

    /** With any copies. */
    public List<EntityState> all() {
        return byId.values().stream().flatMap(List::stream).map(Stay::entity).toList();
    }

    private List<EntityState> copiesOf(long id) {
        return byId.getOrDefault(id, List.of()).stream().map(Stay::entity).toList();
    }

    private void check(long id) {
        List<Stay> stays = byId.getOrDefault(id, List.of());
        if (stays.size() > 1 && !duplicateCheck.areAllowed(id)) {
            throw new AssertionError("entity " + id + " has two owners: "
                    + stays.stream()
                            .map(stay -> "zone " + stay.zone + " at epoch " + stay.entity.epoch())
                            .toList());
        }
    }

    private static EntityState newest(List<Stay> stays) {
        return stays.stream()
                .map(Stay::entity)
                .max(Comparator.comparingLong(EntityState::epoch))
                .orElseThrow();
    }

    /** For an NPC that has no owner now. */
    boolean hasLeftSince(long id, long timeMs) {
        return npcsLastSeenMs.getOrDefault(id, Long.MIN_VALUE) >= timeMs;
    }
}
