package dev.plesio.server.world;

import dev.plesio.protocol.terrain.ZoneKey;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Takes entities into one zone. A player who appears, by a login or a teleport, waits until the doors in view of that place
 * are known. One who walks in brings the doors that its last zone knew.
 */
final class Admissions {
    /** Senders repeat a request well within this time, for as long as they mean it. So none need move with the zone. */
    private static final long MAX_WAIT_MS = 3_000;

    private record Waiting(ToZone.Admit request, long sinceMs) {}

    private final boolean hasDoors;
    private final Doors doors;
    private final DoorUpdates doorUpdates;
    private final Judge judge;
    private final Residents residents;
    private final Post post;
    private final Map<Long, Waiting> waiting = new LinkedHashMap<>();

    Admissions(boolean hasDoors, Doors doors, DoorUpdates doorUpdates, Judge judge, Residents residents, Post post) {
        this.hasDoors = hasDoors;
        this.doors = doors;
        this.doorUpdates = doorUpdates;
        this.judge = judge;
        this.residents = residents;
        this.post = post;
    }

    void request(ToZone.Admit request, long nowMs) {
        Avatar avatar = request.avatar();
        List<ZoneKey> awaited = awaitedBy(avatar);
        if (awaited.isEmpty()) {
            admit(request, nowMs);
            return;
        }
        waiting.merge(
                avatar.id(),
                new Waiting(request, nowMs),
                (old, fresh) -> old.request.avatar().epoch() > avatar.epoch() ? old : fresh);
        awaited.stream()
                .filter(zone -> !zone.equals(avatar.zone()))
                .forEach(zone -> post.toZone(zone, new ToZone.StayAwake(true)));
    }

    /** Takes in those whose doors have become known. */
    void advance(long nowMs) {
        if (waiting.isEmpty()) {
            return;
        }
        waiting.values().removeIf(entry -> entry.sinceMs + MAX_WAIT_MS < nowMs);
        for (Waiting entry : List.copyOf(waiting.values())) {
            if (awaitedBy(entry.request.avatar()).isEmpty()) {
                waiting.remove(entry.request.avatar().id());
                admit(entry.request, nowMs);
            }
        }
    }

    private List<ZoneKey> awaitedBy(Avatar avatar) {
        return hasDoors && appears(avatar) && !residents.knows(avatar.id(), avatar.epoch())
                ? doors.unknownAround(avatar.motion().position())
                : List.of();
    }

    private static boolean appears(Avatar avatar) {
        return !avatar.isNpc() && (avatar.persona().joining() || avatar.teleportOrigin() != null);
    }

    private void admit(ToZone.Admit request, long nowMs) {
        Avatar avatar = request.avatar();
        if (request.from() != null) {
            post.toZone(request.from(), new ToZone.Admitted(avatar.id(), avatar.epoch()));
        }
        if (!residents.knows(avatar.id(), avatar.epoch())) {
            if (!avatar.isNpc() && !appears(avatar)) {
                doorUpdates.assume(avatar, nowMs);
            }
            Avatar received = judge.receive(avatar, nowMs);
            if (received.persona().isRemoved()) {
                residents.bury(received.id(), received.epoch(), received, nowMs);
            } else {
                residents.admit(received, nowMs);
            }
        }
        residents.answer(avatar.id(), avatar.epoch(), nowMs);
    }
}
