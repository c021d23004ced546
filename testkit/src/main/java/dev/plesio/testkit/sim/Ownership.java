package dev.plesio.testkit.sim;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.world.Avatar;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Which zone has which avatar. It is told after each step of each zone, and fails at once if two have the same. */
final class Ownership {
    private record Stay(ZoneKey zone, Avatar avatar) {}

    private final Map<ZoneKey, List<Avatar>> byZone = new HashMap<>();
    private final Map<Long, Stay> byId = new LinkedHashMap<>();

    private final Map<Long, Long> npcsLastSeenMs = new HashMap<>();
    private final Timeline timeline;

    Ownership(Timeline timeline) {
        this.timeline = timeline;
    }

    void update(ZoneKey zone, List<Avatar> residents) {
        for (Avatar avatar : byZone.getOrDefault(zone, List.of())) {
            byId.remove(avatar.id());
            if (avatar.isNpc()) {
                npcsLastSeenMs.put(avatar.id(), timeline.nowMs());
            }
        }
        byZone.put(zone, residents);
        for (Avatar avatar : residents) {
            Stay other = byId.put(avatar.id(), new Stay(zone, avatar));
            if (other != null) {
                throw new AssertionError("entity " + avatar.id() + " has two owners: zone " + other.zone + " at epoch "
                        + other.avatar.epoch() + ", and zone " + zone + " at epoch " + avatar.epoch());
            }
        }
    }

    Optional<Avatar> find(long id) {
        return Optional.ofNullable(byId.get(id)).map(Stay::avatar);
    }

    List<Avatar> all() {
        return byId.values().stream().map(Stay::avatar).toList();
    }

    /** For an NPC that has no owner now. */
    boolean hasLeftSince(long id, long timeMs) {
        return npcsLastSeenMs.getOrDefault(id, Long.MIN_VALUE) >= timeMs;
    }
}
