package dev.plesio.server.core.zone.ghosts;

import dev.plesio.protocol.terrain.ZoneKey;
import dev.plesio.server.core.entity.Ghost;
import dev.plesio.server.core.messages.ToZone;
import dev.plesio.server.core.replication.StreamSubscriber;
import dev.plesio.server.core.replication.Update;
import dev.plesio.server.core.rules.query.EntityIndex;
import dev.plesio.server.core.runtime.Counters;
import dev.plesio.server.core.runtime.StateMachine;
import dev.plesio.server.core.zone.TerrainPatches;
import dev.plesio.server.core.zone.ZonePart;
import dev.plesio.server.core.zone.ZoneServices;
import java.util.LinkedHashMap;
import java.util.Map;

/** Subscribes a zone to the up to eight zones around it, and keeps its copies of their ghosts and patches current. */
public final class GhostSubscriber extends ZonePart {
    private static final long SNAPSHOT_RETRY_MS = 200;

    /** How long a ghost that is missing from a snapshot waits for another zone to report it. */
    private static final long MISSING_HOLD_MS = 200;

    private final EntityIndex index = environment.index();
    private final TerrainPatches terrainPatches;

    /** After a migration the zone subscribes again, and takes snapshots. */
    private final transient Map<ZoneKey, StreamSubscriber<Ghost>> streams = new LinkedHashMap<>();

    /** No stream is due before this. Every step of the zone asks for it. */
    private transient long dueMs = StateMachine.NEVER;

    public GhostSubscriber(ZoneServices services, TerrainPatches terrainPatches) {
        super(services);

        this.terrainPatches = terrainPatches;
    }

    /** Subscribes to all neighbours, unless it has already. Only rules need ghosts, and only they make doors. */
    public void open(long nowMs) {
        if (streams.isEmpty() && config.game().hasRules()) {
            zonesAround().forEach(zone -> streams.put(zone, streamFrom(zone)));
            streams.remove(key);
            dueMs = nowMs;
            wake(nowMs);
        }
    }

    /** Drops all ghosts and patches. The neighbours stop sending when the leases expire. */
    public void close(long nowMs) {
        streams.keySet().forEach(zone -> index.holdAllFrom(zone, nowMs));
        streams.clear();
        terrainPatches.forgetNeighbours(nowMs);
        dueMs = StateMachine.NEVER;
    }

    public void receive(ToZone.Ghosts message, long nowMs) {
        ZoneKey from = message.from();
        StreamSubscriber<Ghost> stream = streams.get(from);
        if (stream == null) {
            return;
        }
        Update<Ghost> update = stream.receive(message.update(), nowMs);
        dueMs = Math.min(dueMs, stream.dueMs());
        if (update == null) {
            return;
        }
        // First, since the ghosts move on the patched terrain.
        terrainPatches.set(from, message.patches(), message.patchesKnown(), nowMs);
        if (update.isSnapshot()) {
            index.holdAllFrom(from, nowMs + MISSING_HOLD_MS);
        }
        update.changes().forEach(ghost -> index.put(ghost, from, world(), nowMs));
        update.departures().forEach(departure -> index.depart(departure, from, nowMs));
    }

    public void wake(long nowMs) {
        if (dueMs <= nowMs) {
            index.expire(nowMs);
            dueMs = StateMachine.NEVER;
            for (StreamSubscriber<Ghost> stream : streams.values()) {
                stream.renewIfDue(nowMs);
                dueMs = Math.min(dueMs, stream.dueMs());
            }
        }
    }

    public long dueMs() {
        return dueMs;
    }

    private StreamSubscriber<Ghost> streamFrom(ZoneKey zone) {
        return new StreamSubscriber<>(
                SNAPSHOT_RETRY_MS,
                needsSnapshot -> bus.toZone(zone, new ToZone.SubscribeGhosts(key, needsSnapshot)),
                () -> counters.count(Counters.Event.MISSED_GHOSTS));
    }
}
