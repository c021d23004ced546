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
 * Records which zone owns which entity, after every step of every zone. Fails at once if two zones own the same entity,
 * unless {@link DuplicateCheck} allows it.
 */
public final class OwnershipCheck {
    private record Copy(ZoneKey zone, EntityState entity) {}

    public final DuplicateCheck duplicateCheck;

    private final Map<ZoneKey, List<EntityState>> byZone = new HashMap<>();
    private final Map<Long, List<Copy>> byId = new LinkedHashMap<>();

    private final Map<Long, Long> npcsLastSeenMs = new HashMap<>();
    private final SimScheduler scheduler;

    public OwnershipCheck(WorldConfig config, SimScheduler scheduler) {
        this.scheduler = scheduler;
        this.duplicateCheck = new DuplicateCheck(config, scheduler, this::copiesOf, this::check);
    }

    public void update(ZoneKey zone, List<EntityState> ownedEntities) {
        List<EntityState> before = byZone.getOrDefault(zone, List.of());
        for (EntityState entity : before) {
            byId.computeIfPresent(entity.id(), (id, copies) -> {
                copies.removeIf(copy -> copy.zone.equals(zone));
                return copies.isEmpty() ? null : copies;
            });
            if (entity.isNpc()) {
                npcsLastSeenMs.put(entity.id(), scheduler.nowMs());
            }
        }
        byZone.put(zone, ownedEntities);
        for (EntityState entity : ownedEntities) {
            List<Copy> copies = byId.computeIfAbsent(entity.id(), id -> new ArrayList<>(1));
            copies.add(new Copy(zone, entity));
            if (copies.size() > 1) {
                check(entity.id());
            }
        }
        for (EntityState entity : before) {
            List<Copy> copies = byId.get(entity.id());
            if (copies == null || !copies.get(copies.size() - 1).zone.equals(zone)) {
                duplicateCheck.departed(zone, entity);
            }
        }
    }

    /** The entities affected by a zone that has just lost its state. */
    public Set<Long> touchedBy(ZoneKey lost) {
        return duplicateCheck.touchedBy(lost, all());
    }

    public Optional<EntityState> find(long id) {
        return Optional.ofNullable(byId.get(id)).map(OwnershipCheck::newest);
    }

    /** All owned entities, including duplicates. */
    public List<EntityState> all() {
        return byId.values().stream().flatMap(List::stream).map(Copy::entity).toList();
    }

    private List<EntityState> copiesOf(long id) {
        return byId.getOrDefault(id, List.of()).stream().map(Copy::entity).toList();
    }

    private void check(long id) {
        List<Copy> copies = byId.getOrDefault(id, List.of());
        if (copies.size() > 1 && !duplicateCheck.areAllowed(id)) {
            throw new AssertionError("entity " + id + " has two owners: "
                    + copies.stream()
                            .map(copy -> "zone " + copy.zone + " at epoch " + copy.entity.epoch())
                            .toList());
        }
    }

    private static EntityState newest(List<Copy> copies) {
        return copies.stream()
                .map(Copy::entity)
                .max(Comparator.comparingLong(EntityState::epoch))
                .orElseThrow();
    }

    /** Whether an NPC that has no owner now still had one at or after the given time. */
    boolean hasLeftSince(long id, long timeMs) {
        return npcsLastSeenMs.getOrDefault(id, Long.MIN_VALUE) >= timeMs;
    }
}
