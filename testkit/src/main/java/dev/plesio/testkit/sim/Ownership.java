package dev.plesio.testkit.sim;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.world.Avatar;
import dev.plesio.server.world.WorldRules;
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
 * {@link Duplicates} allows it.
 */
final class Ownership {
    private record Stay(ZoneKey zone, Avatar avatar) {}

    final Duplicates duplicates;

    private final Map<ZoneKey, List<Avatar>> byZone = new HashMap<>();
    private final Map<Long, List<Stay>> byId = new LinkedHashMap<>();

    private final Map<Long, Long> npcsLastSeenMs = new HashMap<>();
    private final Timeline timeline;

    Ownership(WorldRules rules, Timeline timeline) {
        this.timeline = timeline;
        this.duplicates = new Duplicates(rules, timeline, this::copiesOf, this::check);
    }

    void update(ZoneKey zone, List<Avatar> residents) {
        List<Avatar> before = byZone.getOrDefault(zone, List.of());
        for (Avatar avatar : before) {
            byId.computeIfPresent(avatar.id(), (id, stays) -> {
                stays.removeIf(stay -> stay.zone.equals(zone));
                return stays.isEmpty() ? null : stays;
            });
            if (avatar.isNpc()) {
                npcsLastSeenMs.put(avatar.id(), timeline.nowMs());
            }
        }
        byZone.put(zone, residents);
        for (Avatar avatar : residents) {
            List<Stay> stays = byId.computeIfAbsent(avatar.id(), id -> new ArrayList<>(1));
            stays.add(new Stay(zone, avatar));
            if (stays.size() > 1) {
                check(avatar.id());
            }
        }
        for (Avatar avatar : before) {
            List<Stay> stays = byId.get(avatar.id());
            if (stays == null || !stays.get(stays.size() - 1).zone.equals(zone)) {
                duplicates.departed(zone, avatar);
            }
        }
    }

    /** For a zone that has just lost its memory. */
    Set<Long> touchedBy(ZoneKey lost) {
        return duplicates.touchedBy(lost, all());
    }

    Optional<Avatar> find(long id) {
        return Optional.ofNullable(byId.get(id)).map(Ownership::newest);
    }

    /** With any copies. */
    List<Avatar> all() {
        return byId.values().stream().flatMap(List::stream).map(Stay::avatar).toList();
    }

    private List<Avatar> copiesOf(long id) {
        return byId.getOrDefault(id, List.of()).stream().map(Stay::avatar).toList();
    }

    private void check(long id) {
        List<Stay> stays = byId.getOrDefault(id, List.of());
        if (stays.size() > 1 && !duplicates.areAllowed(id)) {
            throw new AssertionError("entity " + id + " has two owners: "
                    + stays.stream()
                            .map(stay -> "zone " + stay.zone + " at epoch " + stay.avatar.epoch())
                            .toList());
        }
    }

    private static Avatar newest(List<Stay> stays) {
        return stays.stream()
                .map(Stay::avatar)
                .max(Comparator.comparingLong(Avatar::epoch))
                .orElseThrow();
    }

    /** For an NPC that has no owner now. */
    boolean hasLeftSince(long id, long timeMs) {
        return npcsLastSeenMs.getOrDefault(id, Long.MIN_VALUE) >= timeMs;
    }
}
