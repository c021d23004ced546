package dev.plesio.server.core.interest;

import dev.plesio.protocol.terrain.Terrain;
import dev.plesio.server.core.messages.ToReplica;
import dev.plesio.server.core.replication.StreamSubscriber;

/** A {@link WorldReplica}'s subscription to one zone. It lasts while any view needs that zone, and a little longer. */
final class ZoneSubscription {
    /** A player's area of interest changes with every turn, so a zone that was just dropped is often needed again. */
    static final long LINGER_MS = 5_000;

    final StreamSubscriber<ToReplica.Entry> stream;

    /** The world's terrain with this zone's patches, which its entities move on. */
    Terrain terrain;

    private int views;
    private long releasedMs;

    ZoneSubscription(StreamSubscriber<ToReplica.Entry> stream, Terrain terrain) {
        this.stream = stream;
        this.terrain = terrain;
    }

    void retain(long nowMs) {
        views++;
        stream.renewIfDue(nowMs);
    }

    void release(long nowMs) {
        views--;
        releasedMs = nowMs;
    }

    boolean isUnused(long nowMs) {
        return views == 0 && nowMs - releasedMs >= LINGER_MS;
    }
}
