package dev.plesio.testkit.sim;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.world.Avatar;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;

/** Which zone has which avatar. It is told after each step of each zone, and fails at once if two have the same. */
final class Ownership {
    /** A failover, and two of a zone's reports. */
    private static final long EXCUSE_MS = 30_000;

    private record Excuse(LongPredicate ids, long untilMs) {}

    private record Stay(ZoneKey zone, Avatar avatar) {}

    private final Map<ZoneKey, List<Avatar>> byZone = new HashMap<>();
    private final Map<Long, List<Stay>> byId = new LinkedHashMap<>();

    private final Map<Long, Long> npcsLastSeenMs = new HashMap<>();
    private final List<Excuse> excuses = new ArrayList<>();
    private final Timeline timeline;

    Ownership(Timeline timeline) {
        this.timeline = timeline;
    }

    void update(ZoneKey zone, List<Avatar> residents) {
        for (Avatar avatar : byZone.getOrDefault(zone, List.of())) {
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
            Stay other = stays.get(0);
            if (stays.size() > 1 && (other.avatar.epoch() == avatar.epoch() || !isExcused(avatar.id()))) {
                throw new AssertionError("entity " + avatar.id() + " has two owners: zone " + other.zone + " at epoch "
                        + other.avatar.epoch() + ", and zone " + zone + " at epoch " + avatar.epoch());
            }
        }
    }

    /** A keeper that has lost its memory may make an entity anew, and disowns the old copy once that reports. */
    void excuseCopies(LongPredicate ids) {
        excuses.add(new Excuse(ids, timeline.nowMs() + EXCUSE_MS));
    }

    Optional<Avatar> find(long id) {
        return Optional.ofNullable(byId.get(id)).map(Ownership::newest);
    }

    /** With any copies. */
    List<Avatar> all() {
        return byId.values().stream().flatMap(List::stream).map(Stay::avatar).toList();
    }

    private boolean isExcused(long id) {
        return excuses.stream().anyMatch(excuse -> timeline.nowMs() < excuse.untilMs && excuse.ids.test(id));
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
