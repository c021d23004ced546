package dev.plesio.server.world;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.game.NpcIds;
import dev.plesio.server.game.Stage;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Whether one zone's game is running. It starts when a player comes near, and sleeps once none has been near it or any
 * of its NPCs for a while. An instance does both as a whole.
 */
final class Vigil {
    private static final long SLEEP_AFTER_MS = 30_000;
    private static final long CHECK_MS = 5_000;

    record Bag(boolean started, boolean pinned, long neededMs, long checkMs, long startedMs) {}

    private final Stage stage;
    private final Residents residents;
    private final Broadcast broadcast;
    private final NpcIds ids;
    private final Post post;
    private boolean started;
    private boolean pinned;
    private long neededMs;
    private long checkMs = Machine.NEVER;

    Vigil(Stage stage, Residents residents, Broadcast broadcast, NpcIds ids, Post post) {
        this.stage = stage;
        this.residents = residents;
        this.broadcast = broadcast;
        this.ids = ids;
        this.post = post;
    }

    /** Returns whether the zone's game starts now. */
    boolean start(long nowMs) {
        hold(nowMs);
        boolean starts = !started;
        started = true;
        if (starts) {
            stage.setStartedMs(nowMs);
        }
        return starts;
    }

    /** Keeps what the zone has, without starting its game. */
    void hold(long nowMs) {
        neededMs = nowMs;
        checkMs = Math.min(checkMs, nowMs + CHECK_MS);
    }

    /** When its first player comes, the rest of an instance must not wait for the next check. */
    void noteArrival(long nowMs) {
        if (stage.key().world().isInstance() && !residents.hasPlayers()) {
            checkMs = Math.min(checkMs, nowMs + 1);
        }
    }

    void setPinned(boolean newPinned, long nowMs) {
        hold(nowMs);
        pinned = newPinned;
    }

    /** Returns whether the zone falls asleep now. */
    boolean wake(long nowMs) {
        if (checkMs > nowMs) {
            return false;
        }
        checkMs = nowMs + CHECK_MS;
        if (residents.hasPlayers()
                || broadcast.isWatched()
                || (pinned && !stage.key().world().isInstance())) {
            neededMs = nowMs;
            keepOthersAwake();
        } else if (nowMs - neededMs >= SLEEP_AFTER_MS) {
            started = false;
            pinned = false;
            checkMs = Machine.NEVER;
            return true;
        }
        return false;
    }

    long dueMs() {
        return checkMs;
    }

    boolean isAsleep() {
        return checkMs == Machine.NEVER;
    }

    private void keepOthersAwake() {
        ZoneKey key = stage.key();
        Set<ZoneKey> others = new LinkedHashSet<>();
        boolean whole = key.world().isInstance() && residents.hasPlayers();
        if (whole) {
            new LocalList(
                            stage.world().firstZone().in(key.world()),
                            stage.world().lastZone().in(key.world()))
                    .forEach(others::add);
        } else {
            residents.all().stream()
                    .filter(resident -> resident.avatar.isNpc())
                    .forEach(npc -> others.add(ids.keeperOf(npc.avatar.id())));
        }
        others.remove(key);
        others.forEach(zone -> post.toZone(zone, new ToZone.StayAwake(whole)));
    }

    Bag pack() {
        return new Bag(started, pinned, neededMs, checkMs, stage.startedMs());
    }

    void unpack(Bag bag) {
        started = bag.started;
        pinned = bag.pinned;
        neededMs = bag.neededMs;
        checkMs = bag.checkMs;
        stage.setStartedMs(bag.startedMs);
    }
}
